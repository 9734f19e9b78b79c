import java.lang.ref.WeakReference;

/**
 * The life of objects in a generational heap. `make demo` runs it with 20 MB:
 * an eden of 8, two survivor spaces of 1, and an old generation of 10.
 * In the log, DefNew is the young generation, From its survivors, and Tenured is old.
 */
public class Demo {
    static final int KB = 1024;
    static byte[] latest, small, large;

    public static void main(String[] args) {
        step("1. New objects fill eden. Most are dead by then, so a young collection copies very little.");
        fillEden();

        step("2. A 200 KB array that is still in use is copied to a survivor space: From grows.");
        small = new byte[200 * KB];
        fillEden();

        step("3. A 3 MB array does not fit there, so it is promoted at once: Tenured grows.");
        large = new byte[3072 * KB];
        fillEden();

        step("4. We drop it, but a young collection does not look for garbage in old: Tenured stays.");
        WeakReference<byte[]> watcher = new WeakReference<>(large);
        large = null;
        fillEden();
        report(watcher);

        step("5. A full collection does, and moves all that lives into old.");
        System.gc();
        report(watcher);
    }

    /** Makes garbage until a collection runs, which shows as a rise in free memory. */
    static void fillEden() {
        Runtime runtime = Runtime.getRuntime();
        long before;
        do {
            before = runtime.freeMemory();
            latest = new byte[KB];
        } while (runtime.freeMemory() <= before);
    }

    static void step(String text) {
        System.out.println();
        System.out.println(text);
    }

    static void report(WeakReference<byte[]> watcher) {
        System.out.println(watcher.refersTo(null) ? "   The 3 MB array is gone." : "   The 3 MB array is still there.");
    }
}
