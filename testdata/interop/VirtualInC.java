// A frame of C pins a virtual thread, and only while it lasts. With one carrier, a second thread runs only if the first has left it.
// @flags -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 --enable-native-access=ALL-UNNAMED
// @jdk 21 25
import java.util.concurrent.*;

public class VirtualInC {
    static native boolean through() throws InterruptedException;

    static boolean unmounts() throws InterruptedException {
        CountDownLatch ran = new CountDownLatch(1);
        Thread.startVirtualThread(ran::countDown);
        return ran.await(400, TimeUnit.MILLISECONDS);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("VirtualInC");
        FutureTask<String> task = new FutureTask<>(() -> through() + " " + unmounts() + " " + through());
        Thread.startVirtualThread(task);
        System.out.println(task.get());
    }
}
