// Virtual threads on one carrier give way to each other, ten million times.
// @flags -Xmx256m -Djdk.virtualThreadScheduler.parallelism=1
// @jdk 21 25
// @tags virtual
import java.util.concurrent.atomic.LongAdder;

public class VirtualSwitch {
    public static void main(String[] args) throws Exception {
        LongAdder sum = new LongAdder();
        Thread[] threads = new Thread[10];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                long mine = 0;
                for (int n = 0; n < 1_000_000; n++) {
                    Thread.yield();
                    mine += n;
                }
                sum.add(mine);
            });
        }
        for (Thread thread : threads) thread.join();
        System.out.println(sum);
    }
}
