// A thread's allocation is counted to the byte, across collections, and the total outlives the thread.
// @flags -Xmx32m
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.Semaphore;

public class AllocatedBytes {
    static final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;

    static long measure(int count, int length) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < count; i++) sink = new byte[length];
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    public static void main(String[] args) throws Exception {
        measure(1, 1);
        System.out.println(measure(0, 0) + " " + measure(1, 0) + " " + measure(10, 9) + " " + measure(100_000, 1000) + " " + measure(3, 9 << 20));

        Semaphore done = new Semaphore(0), leave = new Semaphore(0);
        long total = threads.getTotalThreadAllocatedBytes();
        Thread other = new Thread(() -> {
            measure(50, 1 << 20);
            done.release();
            leave.acquireUninterruptibly();
        });
        System.out.println("unstarted: " + threads.getThreadAllocatedBytes(other.getId()));
        other.start();
        done.acquire();
        long[] both = threads.getThreadAllocatedBytes(new long[] {other.getId(), Long.MAX_VALUE});
        System.out.println("another: " + (both[0] >> 20) + " MB, unknown: " + both[1]);
        leave.release();
        other.join();
        System.out.println("ended: " + threads.getThreadAllocatedBytes(other.getId()));
        long grown;
        while ((grown = threads.getTotalThreadAllocatedBytes() - total >> 20) < 50) Thread.sleep(1);
        System.out.println("total grew by about that: " + (grown < 55));
        threads.setThreadAllocatedMemoryEnabled(false);
        System.out.println("disabled: " + Arrays.toString(threads.getThreadAllocatedBytes(new long[] {Thread.currentThread().getId()})));
    }
}
