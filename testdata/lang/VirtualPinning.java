// What keeps a virtual thread on its carrier. With one carrier, a second thread runs only if the first has left it.
// @flags -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
// @jdk 21 25
import java.lang.reflect.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;

public class VirtualPinning {
    static boolean unmounted;

    static void block() {
        CountDownLatch ran = new CountDownLatch(1);
        Thread.startVirtualThread(ran::countDown);
        try {
            unmounted = ran.await(400, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static class Slow {
        static {
            block();
        }
    }

    static boolean unmounts(Callable<?> work) throws Exception {
        FutureTask<?> task = new FutureTask<>(work);
        Thread.startVirtualThread(task).join();
        task.get();
        return unmounted;
    }

    public static void main(String[] args) throws Exception {
        Method block = VirtualPinning.class.getDeclaredMethod("block");
        System.out.println("plain " + unmounts(Executors.callable(VirtualPinning::block)));
        System.out.println("reflection " + unmounts(() -> block.invoke(null)));
        System.out.println("ReentrantLock " + unmounts(() -> {
            new ReentrantLock().lock();
            return block.invoke(null);
        }));
        System.out.println("class initialiser " + unmounts(() -> new Slow()));
        System.out.println("native frame " + unmounts(() -> StackWalker.getInstance().walk(frames -> {
            block();
            return null;
        })));
        boolean inMonitor = unmounts(() -> {
            synchronized (block) {
                return block.invoke(null);
            }
        });
        System.out.println("synchronized pins only before 24: " + (inMonitor == Runtime.version().feature() >= 24));
        Class<?> continuation = Class.forName("jdk.internal.vm.Continuation");
        System.out.println("critical section " + unmounts(() -> {
            continuation.getMethod("pin").invoke(null);
            block();
            return continuation.getMethod("unpin").invoke(null);
        }));
        System.out.println("afterwards " + unmounts(() -> block.invoke(null)));
    }
}
