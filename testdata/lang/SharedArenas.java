// @jdk 25
import java.lang.foreign.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.concurrent.CountDownLatch;

/** Closing a shared arena stops those who use its memory, before it is unmapped. */
public class SharedArenas {
    static volatile long sink;

    static void readForever(MemorySegment memory, CountDownLatch hot) {
        long sum = 0;
        for (int i = 0; ; i++) {
            sum += memory.get(ValueLayout.JAVA_BYTE, i & 4095);
            if (i == 200_000) hot.countDown();
            if (sum > 0) sink = sum;
        }
    }

    // Nothing in this loop orders memory, so a compiler would gladly check the arena only once.
    static void writeForever(MemorySegment memory, CountDownLatch hot) {
        hot.countDown();
        for (int i = 0; ; i++) memory.set(ValueLayout.JAVA_BYTE, i & 4095, (byte) 0);
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.write(Path.of("zeros"), new byte[4096]);
        Thread bystander = new Thread(() -> readForever(Arena.global().allocate(4096), new CountDownLatch(1)));
        bystander.setDaemon(true);
        bystander.start();
        for (int round = 0; round < 4; round++) {
            Arena arena = Arena.ofShared();
            CountDownLatch hot = new CountDownLatch(1);
            boolean writes = round % 2 == 1;
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                MemorySegment memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4096, arena);
                Thread reader = new Thread(() -> {
                    try {
                        if (writes) writeForever(memory, hot);
                        else readForever(memory, hot);
                    } catch (IllegalStateException e) {
                        System.out.println("stopped: " + e.getMessage());
                    }
                });
                reader.start();
                hot.await();
                Thread.sleep(writes ? 300 : 20);
                arena.close();
                reader.join();
            }
        }
    }
}
