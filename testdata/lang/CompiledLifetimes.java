// A reachability fence on an object that is never allocated still keeps what the object refers to,
// and asking a weak reference what it refers to keeps nothing.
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

    static int cleared(boolean collect) {
        WeakReference<Object> weak = new WeakReference<>(new Object());
        boolean before = weak.refersTo(null);
        if (collect) System.gc();
        return before || weak.refersTo(null) ? 1 : 0;
    }

    public static void main(String[] args) {
        int lost = 0;
        for (int i = 0; i <= 20_000; i++) {
            weak = new WeakReference<>(next = new Object());
            if (!survives(i % 10_000 == 0)) lost++;
        }
        System.out.println("lost behind a fence: " + lost);
        int kept = 0;
        for (int i = 0; i <= 20_000; i++) {
            boolean collect = i % 10_000 == 0;
            if (cleared(collect) == 0 && collect) kept++;
        }
        System.out.println("kept by a question: " + kept);
    }
}
