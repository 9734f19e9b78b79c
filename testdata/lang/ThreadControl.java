// Thread.stop, suspend and resume, which JDK 20 gave up.
// @jdk 17
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({"removal", "deprecation"})
public class ThreadControl {
    interface Work { void run() throws Exception; }

    static final Object lock = new Object();
    static volatile long count;

    static void stop(String what, Thread.State state, Work work) throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        String[] outcome = {"not caught"};
        Thread thread = new Thread(() -> {
            String kept = new String("intact");
            try {
                started.countDown();
                work.run();
            } catch (Throwable e) {
                outcome[0] = e + ", local " + kept + ", lock held " + Thread.holdsLock(lock);
            }
        });
        thread.start();
        started.await();
        do Thread.sleep(20); while (thread.getState() != state);
        thread.stop();
        System.gc();
        thread.join();
        System.out.println(what + ": " + outcome[0]);
    }

    static int recurse(int n) { return n < 2 ? n : recurse(n - 1) + recurse(n - 2); }

    public static void main(String[] args) throws Exception {
        stop("loop", Thread.State.RUNNABLE, () -> { while (true) { } });
        stop("locked loop", Thread.State.RUNNABLE, () -> { synchronized (lock) { while (true) Thread.yield(); } });
        stop("locked loop without calls", Thread.State.RUNNABLE, () -> { synchronized (lock) { while (true) { } } });
        stop("loop with a handler", Thread.State.RUNNABLE, () -> {
            int[] trips = new int[1];
            try {
                while (true) trips[0] |= 1;
            } finally {
                System.out.println("finally: " + trips[0]);
            }
        });
        stop("calls", Thread.State.RUNNABLE, () -> recurse(100));
        stop("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(1_000_000));
        stop("wait", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        stop("park", Thread.State.WAITING, () -> { while (true) LockSupport.park(); });
        try {
            Thread.currentThread().stop();
        } catch (ThreadDeath e) {
            System.out.println("itself: " + e + ", interrupted " + Thread.interrupted());
        }
        Thread unborn = new Thread(() -> System.out.println("ran"));
        unborn.stop();
        unborn.start();
        unborn.join();
        System.out.println("before its start: " + unborn.getState());

        Thread counter = new Thread(() -> { while (true) count++; });
        counter.start();
        for (int round = 0; round < 3; round++) {
            for (long seen = count; count == seen; ) Thread.yield();
            counter.suspend();
            long before = count;
            System.gc();
            Thread.sleep(20);
            System.out.println("suspended: advanced " + (count - before) + ", " + counter.getState() + " "
                    + java.lang.management.ManagementFactory.getThreadMXBean().getThreadInfo(counter.getId()).isSuspended());
            counter.resume();
        }
        counter.suspend();
        counter.stop();
        counter.join();
        System.out.println("stopped while suspended: " + counter.getState());
    }
}
