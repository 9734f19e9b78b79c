// @tags waits
// How long short waits really take, with the processors idle and with every one of them busy.
// Standard error gets the mean of each kind, as "wait NAME 123us".
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class Waits {
    interface Wait { void run() throws Exception; }

    static volatile boolean stop;
    static volatile long sink;

    static void time(String name, Wait wait) throws Exception {
        wait.run();
        long start = System.nanoTime(), now;
        int count = 0;
        do {
            wait.run();
            count++;
        } while ((now = System.nanoTime()) - start < 150_000_000);
        System.err.printf(java.util.Locale.ROOT, "wait %s %.1fus%n", name, (now - start) / 1e3 / count);
        System.out.println(name);
    }

    static void timeAll(String load, int busyThreads) throws Exception {
        stop = false;
        List<Thread> busy = new ArrayList<>();
        for (int i = 0; i < busyThreads; i++) {
            busy.add(new Thread(() -> {
                long x = 1;
                while (!stop) x = x * 6364136223846793005L + 1;
                sink = x;
            }));
            busy.get(i).start();
        }
        Thread.sleep(100);
        Object monitor = new Object();
        time(load + ",sleep(1)", () -> Thread.sleep(1));
        time(load + ",wait(1)", () -> { synchronized (monitor) { monitor.wait(1); } });
        time(load + ",parkNanos(100us)", () -> LockSupport.parkNanos(100_000));
        time(load + ",yield", Thread::yield);
        stop = true;
        for (Thread thread : busy) thread.join();
    }

    public static void main(String[] args) throws Exception {
        int processors = Runtime.getRuntime().availableProcessors();
        timeAll("idle", 0);
        timeAll("busy", processors);
        timeAll("crowded", 4 * processors);
    }
}
