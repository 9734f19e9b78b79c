import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.concurrent.Semaphore;

public class Finalize {
    static final Semaphore finalized = new Semaphore(0);
    static Finalize saved;
    static int calls;
    final byte[] data = new byte[2 << 20];

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        calls++;
        saved = this;
        finalized.release();
    }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Finalize> queue = new ReferenceQueue<>();
        PhantomReference<Finalize> phantom = new PhantomReference<>(new Finalize(), queue);
        System.gc();
        finalized.acquire();
        System.gc();
        System.out.println("first death: rescued " + (saved != null) + ", phantom enqueued " + (queue.poll() == phantom));
        saved = null;
        do {
            System.gc(); // the finalizer's thread may not have let go yet
        } while (queue.remove(100) != phantom);
        System.out.println("second death: rescued " + (saved != null) + ", phantom enqueued true");
        System.out.println("calls of finalize(): " + calls);
    }
}
