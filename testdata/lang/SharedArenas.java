// @jdk 25
import java.lang.foreign.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.concurrent.CountDownLatch;

/** Closing a shared arena stops those who read its memory, before it is unmapped. */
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

    public static void main(String[] args) throws Exception {
        Path file = Files.write(Path.of("zeros"), new byte[4096]);
        Thread bystander = new Thread(() -> readForever(Arena.global().allocate(4096), new CountDownLatch(1)));
        bystander.setDaemon(true);
        bystander.start();
        for (int round = 0; round < 4; round++) {
            Arena arena = Arena.ofShared();
            CountDownLatch hot = new CountDownLatch(1);
            try (FileChannel channel = FileChannel.open(file)) {
                MemorySegment memory = channel.map(FileChannel.MapMode.READ_ONLY, 0, 4096, arena);
                Thread reader = new Thread(() -> {
                    try {
                        readForever(memory, hot);
                    } catch (IllegalStateException e) {
                        System.out.println("stopped: " + e.getMessage());
                    }
                });
                reader.start();
                hot.await();
                Thread.sleep(20);
                arena.close();
                reader.join();
            }
        }
    }
}
