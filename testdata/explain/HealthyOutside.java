// Hundreds of deflaters, a large direct buffer and a pool of threads: is memory lost outside the heap?
// No. Each deflater is ended, there is one buffer, and the pool is small.
// @flags -Xms64m -Xmx64m
// @never native-memory
// @never growing
import java.nio.ByteBuffer;
import java.util.concurrent.*;
import java.util.zip.Deflater;

public class HealthyOutside {
    static final ByteBuffer arena = ByteBuffer.allocateDirect(40 << 20);

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(40);
        for (int i = 0; i < 300; i++) {
            pool.submit(() -> new Deflater().end()).get();
            arena.slice().put((byte) i);
        }
        pool.shutdown();
        System.out.println(arena.capacity());
    }
}
