// Far more virtual threads than carriers contend for monitors, sleep in them and wait on them, beside platform threads.
// @flags -Xmx64m -Xmn2m -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
// @jdk 25
import java.util.*;
import java.util.concurrent.*;

public class VirtualMonitors {
    static long total;
    static int turn;
    static volatile Object sink;

    static synchronized double add(int n, double kept) {
        long seen = total;
        if (n % 7 == 0) Thread.yield();
        sink = new byte[100];
        total = seen + n;
        return kept * 2;
    }

    static void reach(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static Thread start(Thread.Builder builder, Callable<?> work) {
        return builder.start(() -> {
            try {
                work.call();
            } catch (Exception e) {
                System.out.println(e);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        List<Thread> threads = new ArrayList<>();
        double[] sums = new double[100];
        for (int i = 0; i < sums.length; i++) {
            int id = i;
            threads.add(start(i < 2 ? Thread.ofPlatform() : Thread.ofVirtual(), () -> {
                double sum = 0;
                for (int n = 0; n < 1000; n++) {
                    int[] mine = {n};
                    sum += add(n, id + 0.25) + mine[0];
                }
                return sums[id] = sum;
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("contended " + total + " " + Arrays.stream(sums).sum());

        Object baton = new Object(), own = new Object();
        for (int i = 199; i >= 0; i--) {
            int id = i;
            threads.add(start(i % 50 == 0 ? Thread.ofPlatform() : Thread.ofVirtual(), () -> {
                synchronized (new Object()) {
                    synchronized (baton) {
                        synchronized (baton) {
                            while (turn != id) baton.wait(id % 3);
                        }
                        turn++;
                        baton.notifyAll();
                    }
                }
                return null;
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("turns " + turn);

        Thread waiter = start(Thread.ofVirtual(), () -> {
            synchronized (own) {
                synchronized (baton) {
                    baton.wait(5);
                    try {
                        baton.wait();
                    } catch (InterruptedException e) {
                        System.out.println("interrupted " + Thread.holdsLock(baton) + " " + Thread.holdsLock(own) + " " + Thread.interrupted());
                    }
                }
            }
            return null;
        });
        reach(waiter, Thread.State.WAITING);
        Thread behind = start(Thread.ofVirtual(), () -> {
            synchronized (own) {
                System.out.println("entered after it");
            }
            return null;
        });
        reach(behind, Thread.State.BLOCKED);
        System.gc();
        System.out.println(waiter.getStackTrace()[0].getMethodName() + " " + behind.getStackTrace()[0].getClassName());
        synchronized (baton) {
            waiter.interrupt();
            reach(waiter, Thread.State.BLOCKED);
        }
        behind.join();
    }
}
