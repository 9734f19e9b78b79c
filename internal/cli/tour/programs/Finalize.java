import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;

public class Finalize {
    static volatile Thread finalizer;
    static Finalize saved;
    static int calls;
    final byte[] data = new byte[2 << 20];

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        calls++;
        saved = this;
        finalizer = Thread.currentThread();
    }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Finalize> queue = new ReferenceQueue<>();
        PhantomReference<Finalize> phantom = new PhantomReference<>(new Finalize(), queue);
        System.gc();
        while (finalizer == null || finalizer.getState() != Thread.State.WAITING) {
            Thread.sleep(1); // no collection waits for finalize(), so we do
        }
        System.gc();
        report("first death", queue.remove(100) == phantom);
        saved = null;
        System.gc();
        report("second death", queue.remove(30_000) == phantom);
    }

    static void report(String when, boolean enqueued) {
        System.out.println(when + ": rescued " + (saved != null) + ", phantom enqueued " + enqueued + ", finalize() calls " + calls);
    }
}
