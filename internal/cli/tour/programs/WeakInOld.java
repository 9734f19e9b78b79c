import java.lang.ref.WeakReference;

public class WeakInOld {
    static final int MB = 1 << 20;
    static byte[] elder, scratch;

    public static void main(String[] args) {
        elder = new byte[2 * MB];
        System.gc(); // moves it to old
        WeakReference<byte[]> toOld = new WeakReference<>(elder);
        WeakReference<byte[]> toYoung = new WeakReference<>(new byte[2 * MB]);
        elder = null;
        work();
        work();
        System.out.println("after a young collection: young " + state(toYoung) + ", old " + state(toOld));
        System.gc();
        System.out.println("after a full collection: old " + state(toOld));
    }

    static String state(WeakReference<byte[]> reference) {
        return reference.refersTo(null) ? "cleared" : "kept";
    }

    /** Takes more than half of eden, so each call after the first starts one young collection. */
    static void work() {
        scratch = new byte[9 * MB];
        scratch = null;
    }
}
