public class Guest {
    static volatile int visits;

    public static native int twice(int n);
    public static native void startVisitor();
    public static native void forever();

    public static void load(String path) {
        System.load(path);
    }

    static int same(int n) {
        return n;
    }

    static void visit() {
        visits++;
    }

    public static void awaitVisit() {
        while (visits == 0) Thread.onSpinWait();
    }

    static void spin() {
        while (true) Thread.onSpinWait();
    }
}
