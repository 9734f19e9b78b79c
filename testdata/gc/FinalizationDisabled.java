// Without finalization an object dies in one collection, and finalize() never runs.
// @flags --finalization=disabled
// @jdk 21 25
import java.lang.ref.PhantomReference;

public class FinalizationDisabled {
    static volatile boolean finalized;

    @Override
    @SuppressWarnings("removal")
    protected void finalize() { finalized = true; }

    public static void main(String[] args) {
        var phantom = new PhantomReference<>(new FinalizationDisabled(), null);
        System.gc();
        System.out.println("gone " + phantom.refersTo(null) + ", finalized " + finalized);
        System.out.println("finalizer thread " + Thread.getAllStackTraces().keySet().stream().anyMatch(t -> t.getName().equals("Finalizer")));
    }
}
