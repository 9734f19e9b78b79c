// Some objects with a finalize() die and one stays in use; values of a weak map point at keys. Is any a fault?
// No. Nothing escapes from finalize(), the queue is short, and no value is all that holds its own key.
// @flags -Xms64m -Xmx64m
// @says explicit
// @never resurrected
// @never finalizer-backlog
// @never weak-key-pinned
// @tags core
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Semaphore;

public class TidyFinalizers {
    static final Semaphore closed = new Semaphore(0);
    static final Map<Object, Object[]> notes = new WeakHashMap<>();

    static class Handle {
        final byte[] buffer = new byte[256 * 1024];

        @Override
        protected void finalize() {
            closed.release();
        }
    }

    static Handle open() {
        return new Handle();
    }

    static void chain(Object from) {
        Object next = new Object();
        notes.put(next, new Object[] {next});
        notes.put(from, new Object[] {from, next});
    }

    public static void main(String[] args) throws InterruptedException {
        Handle kept = open();
        chain(kept);
        for (int i = 0; i < 8; i++) open();
        System.gc();
        closed.acquire(8);
        System.gc();
        System.out.println(notes.size() + " " + kept.buffer.length);
    }
}
