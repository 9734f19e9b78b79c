// What the VM itself does when there is no room at all: throwing, ending a thread, exiting.
// @flags -Xmx8m
// @exit 1
// @stderr java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler in thread "filler"
public class FullHeap {
    static Object kept, spare;

    static void fill() {
        for (int length = 1 << 18; length > 0; ) {
            try {
                Object[] link = new Object[length];
                link[0] = kept;
                kept = link;
            } catch (OutOfMemoryError e) {
                length /= 4;
            }
        }
    }

    static void overfill() {
        fill();
        kept = new Object[] {kept, new int[100]};
    }

    static int recurse() { return recurse() + 1; }

    static void overflow(String what, int room) {
        spare = new byte[room];
        fill();
        if (room > 0) spare = null;
        Throwable thrown = null;
        try {
            recurse();
        } catch (Throwable e) {
            thrown = e;
        }
        kept = null;
        System.out.println(what + ": " + thrown + ", " + thrown.getStackTrace().length + " frames");
    }

    public static void main(String[] args) throws InterruptedException {
        overflow("no room for the error", 0);
        overflow("no room for its trace", 600);
        Thread filler = new Thread(FullHeap::overfill, "filler");
        filler.start();
        filler.join();
        kept = null;
        System.out.println("filler " + filler.getState());
        overfill();
    }
}
