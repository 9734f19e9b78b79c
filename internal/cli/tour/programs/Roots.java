import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.Map;

public class Roots {
    static final int MB = 1 << 20;
    static final Map<String, WeakReference<Object>> watched = new LinkedHashMap<>();
    static final ThreadLocal<Object> perThread = new ThreadLocal<>();
    static Object field;

    public static void main(String[] args) {
        Object local = watch("in a local variable", new byte[MB]);
        field = watch("in a static field", new byte[MB]);
        perThread.set(watch("held by a running thread", new byte[MB]));
        watch("a literal", "a constant of this class");
        watch("an interned string", Long.toString(System.nanoTime()).intern());
        makeCycle();
        synchronized (watch("a held monitor", new byte[MB])) {
            System.gc();
        }
        watched.forEach((what, weak) -> System.out.println(what + ": " + (weak.get() == null ? "freed" : "kept")));
        local.hashCode();
    }

    static void makeCycle() {
        Object[] one = {null, new byte[MB]};
        one[0] = watch("in a cycle", new Object[] {one});
    }

    /** A weak reference tells us what happened, without keeping the object. */
    static Object watch(String what, Object object) {
        watched.put(what, new WeakReference<>(object));
        return object;
    }
}
