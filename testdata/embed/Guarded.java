import java.util.*;
import java.util.concurrent.locks.*;

/** What the tests of cancelling and of budgets call. */
public class Guarded {
    static final ReentrantLock lock = new ReentrantLock();
    static volatile int turns, open;
    static volatile boolean holding;

    static void spinLocked() {
        lock.lock();
        try { for (open++; ; ) turns++; } finally { open = 0; lock.unlock(); }
    }
    static long recurse(int n) { return n == 0 ? 1 : recurse(n - 1) + recurse(n - 1); }
    static void recurseLocked() {
        lock.lock();
        try { recurse(100); } finally { lock.unlock(); }
    }
    static void backtrack() {
        lock.lock();
        try { "a".repeat(64).matches("(.*a){40}\\1b"); } finally { lock.unlock(); }
    }
    static void waitOn() {
        synchronized (Guarded.class) { for (;;) try { Guarded.class.wait(); } catch (InterruptedException e) { turns++; } }
    }
    static void queue() { lock.lock(); lock.unlock(); }
    static void forgetLock() { lock.lock(); for (holding = true; ; ) turns++; }
    static void sleepLocked() throws InterruptedException { lock.lock(); holding = true; Thread.sleep(60_000); }
    static volatile boolean drowsy = true;
    static class Sleepy {
        static final int ready;
        static {
            holding = true;
            try { Thread.sleep(drowsy ? 60_000 : 0); } catch (InterruptedException e) { throw new IllegalStateException(e); }
            ready = 1;
        }
    }
    static int wake() { return Sleepy.ready; }
    static Object doubled(int times) {
        Object[] pair = {};
        for (int i = 0; i < times; i++) pair = new Object[] {pair, pair};
        return new ArrayList<>(List.of(pair));
    }
    static native void take(List<Object> list, Map<Object, Object> map);
    static void give() { take(List.of(new Object()), Map.of(new Object(), new Object())); }
    static void spinInFinally() { try { for (holding = true; ; ) turns++; } finally { for (;;) turns++; } }
    static boolean whole() { queue(); return open == 0 && !lock.hasQueuedThreads(); }

    static int allocate(int kilobytes) {
        for (int i = 0; i < kilobytes; i++) garbage = new byte[1008];
        return kilobytes;
    }
    static volatile Object garbage;
    static class Table { static final int size = allocate(2000); }
    static class Named { static final String name = "a constant, which is made before the initializer starts"; static final int length = name.length() + turns; }
    static int overdrawThenInitialize() {
        try { allocate(2000); } catch (OutOfMemoryError e) { turns = 0; }
        for (int i = 0; i < 100; i++) try { allocate(100); } catch (OutOfMemoryError e) { turns = 0; }
        return Named.length;
    }
    static class Probing {
        static int found;
        static {
            try { for (holding = true; ; ) turns++; } catch (Throwable t) { found = 0; }
        }
    }
    static void probeThenSpin() { for (turns = Probing.found; ; ) turns++; }
    static int initialize() { return Table.size; }

    /** Keeps one in eight of what it allocates, so that the heap fills slowly. */
    static void hoard() {
        Object[] kept = null;
        for (int i = 0; ; i++) {
            Object[] node = {kept, null};
            garbage = new Object[2];
            if (i % 8 == 0) kept = node;
        }
    }
}
