// A reachability fence on an object that is never allocated still keeps what the object refers to.
// @flags -Xmx32m
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

public class CompiledLifetimes {
    static final class Holder {
        Object held;
    }

    static Object next;
    static WeakReference<Object> weak;

    static boolean survives(boolean collect) {
        Holder outer = new Holder(), inner = new Holder();
        outer.held = inner;
        inner.held = next;
        next = null;
        if (collect) System.gc();
        Reference.reachabilityFence(outer);
        return !weak.refersTo(null);
    }

    public static void main(String[] args) {
        int lost = 0;
        for (int i = 0; i <= 20_000; i++) {
            weak = new WeakReference<>(next = new Object());
            if (!survives(i % 10_000 == 0)) lost++;
        }
        System.out.println("lost behind a fence: " + lost);
    }
}
