// A collection does not wait for threads that never allocate, whatever the shape of their loop.
// The last two flags are for HotSpot, whose Serial collector otherwise waits for a compiled counted loop.
// @flags -Xmx16m -XX:+IgnoreUnrecognizedVMOptions -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000
import java.util.concurrent.CountDownLatch;

public class TightLoops {
    static final RuntimeException again = new RuntimeException();
    static long sink;

    static int recurse(int n) { return n < 2 ? n : recurse(n - 1) + recurse(n - 2); }

    public static void main(String[] args) throws InterruptedException {
        Runnable[] loops = {
            () -> { while (true) { } },
            () -> { long x = 1; do x = x * 3 + 2; while (x != 0); sink = x; },
            () -> { int x = 0; for (int i = 0; i < Integer.MAX_VALUE; i++) for (int j = 0; j < Integer.MAX_VALUE; j++) x ^= i * j; sink = x; },
            () -> { for (int state = 0; ; ) switch (state) { case 0: state = 1; continue; default: state = 0; } },
            () -> sink = recurse(100),
            () -> { while (true) try { throw again; } catch (RuntimeException e) { } },
            () -> { while (true) synchronized (again) { sink++; } },
        };
        CountDownLatch started = new CountDownLatch(loops.length);
        for (Runnable loop : loops) {
            Thread thread = new Thread(() -> { started.countDown(); loop.run(); });
            thread.setDaemon(true);
            thread.start();
        }
        started.await();
        for (int i = 0; i < 3; i++) {
            Thread.sleep(20);
            var weak = new java.lang.ref.WeakReference<>(new Object());
            System.gc();
            System.out.println("collected " + weak.refersTo(null));
        }
    }
}
