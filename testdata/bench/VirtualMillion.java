// A million virtual threads are parked at once. With an argument, it also prints the heap that each takes.
// @flags -Xmx2g
// @jdk 21 25
// @tags virtual
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;

public class VirtualMillion {
    public static void main(String[] args) throws Exception {
        int count = 1_000_000;
        CountDownLatch parked = new CountDownLatch(count), go = new CountDownLatch(1);
        LongAdder sum = new LongAdder();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                int id = i;
                threads.submit(() -> {
                    parked.countDown();
                    go.await();
                    sum.add(id);
                    return null;
                });
            }
            parked.await();
            System.gc();
            Runtime heap = Runtime.getRuntime();
            if (args.length > 0) System.out.println((heap.totalMemory() - heap.freeMemory()) / count + " bytes each");
            go.countDown();
        }
        System.out.println(sum);
    }
}
