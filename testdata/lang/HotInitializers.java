import java.util.concurrent.CountDownLatch;

/** Code that grows hot while its class is being initialised. */
public class HotInitializers {
    static class Late {
        static int counted;
        static long read() { long sum = 0; for (int i = 0; i < 100; i++) sum += LATE + (TABLE == null ? 0 : TABLE.length) + counted++; return sum; }
        static long often() { long sum = 0; for (int i = 0; i < 3000; i++) sum += read(); return sum; }
        static final long BEFORE = often();
        static final int LATE = Integer.parseInt("7");
        static final int[] TABLE = new int[5];
        static final long AFTER = often();
    }

    static final CountDownLatch started = new CountDownLatch(2);
    static final int[] seen = new int[2];
    static final Thread[] others = new Thread[2];

    static class Shared {
        static int value;
        static int bump() { return ++value; }
        static int get() { return value; }
        int peek() { return value; }
        static {
            Shared leaked = new Shared();
            java.util.function.IntSupplier reference = Shared::get;
            for (int i = 0; i < 100_000; i++) value = bump() + get() - leaked.peek() + reference.getAsInt() - value;
            start(0, leaked::peek);
            start(1, reference);
            linger();
            value = -1;
        }
    }

    static void start(int i, java.util.function.IntSupplier read) {
        (others[i] = new Thread(() -> { started.countDown(); seen[i] = read.getAsInt(); })).start();
    }
    static void linger() {
        try { started.await(); Thread.sleep(100); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    static class Failing {
        static int value;
        static int bump() { return ++value; }
        static { for (int i = 0; i < 100_000; i++) call(); if (value > 0) throw new IllegalStateException("after " + value); }
    }
    static int call() { return Failing.bump(); }

    public static void main(String[] args) throws Exception {
        System.out.println(Late.BEFORE + " " + Late.AFTER + " " + Late.often());
        Shared.get();
        for (Thread other : others) other.join();
        System.out.println("other threads waited for " + seen[0] + " and " + seen[1]);
        for (int i = 0; i < 2; i++) try { call(); } catch (LinkageError e) { System.out.println(e.getClass().getName()); }
    }
}
