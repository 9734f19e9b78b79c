import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** Waits for a collection that it does not cause. */
public class Waits {
    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> watcher = new WeakReference<>(new Object(), queue);
        System.out.println("ready");
        System.out.println(queue.remove(60_000) == watcher ? "collected" : "nothing happened");
    }
}
