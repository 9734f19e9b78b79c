// The buffer pools count direct and mapped buffers until a collection finds them dead.
import java.lang.management.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.List;

public class BufferPools {
    static volatile ByteBuffer direct, mapped;

    public static void main(String[] args) throws Exception {
        List<BufferPoolMXBean> pools = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class);
        try (FileChannel file = FileChannel.open(Path.of("data"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 3 << 20);
        }
        direct = ByteBuffer.allocateDirect(5 << 20);
        print(pools);
        direct = mapped = null;
        System.gc();
        for (BufferPoolMXBean pool : pools)
            while (pool.getTotalCapacity() >> 20 > 0 || pool.getMemoryUsed() >> 20 > 0) Thread.sleep(1);
        print(pools);
    }

    static void print(List<BufferPoolMXBean> pools) {
        for (BufferPoolMXBean pool : pools)
            System.out.println(pool.getName() + ": capacity " + (pool.getTotalCapacity() >> 20) + " MB, used " + (pool.getMemoryUsed() >> 20) + " MB");
    }
}
