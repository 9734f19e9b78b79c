import java.lang.ref.WeakReference;

public class Native {
    static final int MB = 1 << 20;
    static WeakReference<Object> watched;

    static native void holdLocally();
    static native void holdGlobally(Object object);
    static native void holdWeakly(Object object);

    public static void main(String[] args) {
        System.loadLibrary("Native");
        holdLocally();
        check("after the native method has returned");
        holdWeakly(make());
        check("in a weak global reference");
        holdGlobally(make());
        check("in a global reference");
        try {
            while (true) holdGlobally(make());
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }

    static Object make() {
        Object object = new byte[MB];
        watched = new WeakReference<>(object);
        return object;
    }

    static void check(String where) {
        System.gc();
        System.out.println(where + ": " + (watched.get() == null ? "freed" : "kept"));
    }
}
