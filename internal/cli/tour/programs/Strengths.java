import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

public class Strengths {
    static final int MB = 1 << 20;
    static byte[] strong = new byte[MB];
    static Reference<byte[]> soft = new SoftReference<>(new byte[6 * MB]);
    static Reference<byte[]> weak = new WeakReference<>(new byte[MB]);
    static Reference<byte[]> phantom = new PhantomReference<>(new byte[MB], null);

    public static void main(String[] args) {
        System.gc();
        show("after a full collection");
        byte[] large = new byte[6 * MB]; // fits only if the soft one goes
        show("when memory was short");
    }

    static void show(String when) {
        System.out.println(when + ": soft " + state(soft) + ", weak " + state(weak) + ", phantom " + state(phantom));
    }

    static String state(Reference<byte[]> reference) {
        return reference.refersTo(null) ? "cleared" : "kept";
    }
}
