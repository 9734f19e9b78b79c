import java.lang.ref.SoftReference;

/** Allocates known amounts on known lines. The tests find each line by its comment. */
public class Shelf {
    static final class Kept { Kept next; }
    static final class Dropped { long a, b, c; }
    static final class Local {}
    static final class Spare {}

    static Kept kept;
    static Object sink;
    static SoftReference<Spare> spare;

    public static void main(String[] args) {
        Local local = new Local(); // local
        spare = new SoftReference<>(new Spare()); // soft
        for (int i = 0; i < 400_000; i++) {
            sink = new Dropped(); // dropped
            if (i % 100 == 0) {
                Kept link = new Kept(); // kept
                link.next = kept;
                kept = link;
            }
        }
        sink = null;
        System.gc(); // explicit
        try {
            sink = new long[1 << 24]; // refused
        } catch (OutOfMemoryError expected) {
            spare = new SoftReference<>(new Spare()); // again
        }
    }
}
