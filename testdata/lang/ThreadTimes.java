// A thread's processor time and allocated bytes are its own: those of one that works rise, and those of one that sleeps do not.
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;

public class ThreadTimes {
    static final long MILLI = 1_000_000;
    static volatile boolean enough;
    static volatile Object sink;

    static long processTime() {
        return ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        Thread worker = new Thread(() -> {
            while (!enough) sink = new byte[8];
        }), sleeper = new Thread(() -> {
            try {
                end.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        worker.start();
        sleeper.start();
        for (long start = processTime(); processTime() - start < 400 * MILLI; ) Thread.sleep(20);

        ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        System.out.println(bean.isThreadCpuTimeSupported() + " " + bean.isCurrentThreadCpuTimeSupported() + " " + bean.isThreadCpuTimeEnabled());
        long[] ids = {worker.getId(), sleeper.getId(), Long.MAX_VALUE}, first = bean.getThreadCpuTime(ids);
        System.out.println("before anyone asked " + (first[0] > 100 * MILLI) + " " + (first[1] < 50 * MILLI) + " " + first[2]);
        while (bean.getThreadCpuTime(ids[0]) < first[0] + 100 * MILLI) Thread.sleep(10);
        long user = bean.getThreadUserTime(ids[0]), total = bean.getThreadCpuTime(ids[0]);
        System.out.println("since " + (user > 100 * MILLI && user <= total + 20 * MILLI) + " " + (total < processTime() + 20 * MILLI) + " "
            + (bean.getThreadCpuTime(ids[1]) - first[1] < 5 * MILLI));
        long[] bytes = bean.getThreadAllocatedBytes(ids);
        System.out.println("bytes " + (bytes[0] > 1 << 20) + " " + (bytes[1] < 1 << 20) + " " + bytes[2]);

        // The walk goes on after its thread has first asked for its own time.
        long own = StackWalker.getInstance().walk(frames -> bean.getCurrentThreadCpuTime() + frames.count());
        Thread.sleep(200);
        long slept = bean.getCurrentThreadCpuTime() - own;
        System.out.println("own " + (own > MILLI) + " " + (slept < 100 * MILLI));
        bean.setThreadCpuTimeEnabled(false);
        System.out.println(bean.getCurrentThreadCpuTime());
        bean.setThreadCpuTimeEnabled(true);
        enough = true;
        end.countDown();
        worker.join();
        System.out.println(bean.getThreadCpuTime(ids[0]));
    }
}
