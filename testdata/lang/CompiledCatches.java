// @tags core
import java.util.function.IntUnaryOperator;

/** Throws that are hot enough to be compiled together with their handlers. */
public class CompiledCatches {
    static class Quiet extends RuntimeException {
        final int value;
        Quiet(int value) { super(null, null, false, false); this.value = value; }
    }
    static final class Odd extends Quiet { Odd(int value) { super(value); } }
    static final class Rare extends Quiet { Rare(int value) { super(value); } }
    static final RuntimeException[] MADE = {new Quiet(3), new Odd(5), new IllegalStateException(), new Rare(7), null};
    static final Object LOCK = new Object();
    static int steps;
    static Quiet kept;

    static int even(int n) { if (n % 2 == 1) throw new Odd(n); return n; }
    static int any(int n) { if (n % 7 < 4 || n % 5000 == 4) throw MADE[n % 7 < 4 ? n % 7 : 4]; return n; }
    static int twice(int n) { try { return even(n) + even(n / 2); } finally { steps++; } }
    static synchronized int locked(int n) { return even(n); }

    static int local(int n) {
        int a = n, b = 1;
        try { a *= 3; if (n % 3 == 0) throw new Quiet(a); b = 2; a = even(a); b = 4; } catch (Quiet e) { a += e.value; }
        return a * b;
    }
    static int byClass(int n) {
        try {
            try { return any(n); } catch (Odd e) { return -1; } catch (IllegalStateException | Rare e) { return -2; }
        } catch (Quiet e) { return e.value; } catch (NullPointerException e) { return -4; }
    }
    static int throughFinally(int n) { try { return twice(n); } catch (Odd e) { return steps + e.value; } }
    static int throughLocks(int n) {
        int sum = 0;
        try { synchronized (LOCK) { sum += even(n); } } catch (Odd e) { sum = Thread.holdsLock(LOCK) ? -1 : 1; }
        try { sum += locked(n); } catch (Odd e) { sum += Thread.holdsLock(CompiledCatches.class) ? -10 : 10; }
        try { synchronized (new Object()) { sum += even(n / 3); } } catch (Odd e) { sum += 100; }
        return sum;
    }
    static int retry(int n) {
        for (int tries = 0; ; tries++) try { return even(n) + tries; } catch (Odd e) { n = e.value / 2; }
    }
    static int inLoops(int n) {
        long wide = n;
        double half = 0.5;
        outer: for (int i = 0; i < 4; i++) {
            try {
                for (int j = 0; j < 4; j++) try { wide += even(n + i * j); } catch (Odd e) { if (j == 2) throw e; half *= 2; }
            } catch (Quiet e) { if (i == 3) break outer; wide ^= e.value; }
        }
        return (int) (wide + half);
    }
    static int sometimesKept(int n) {
        try { return even(n); } catch (Odd e) { if (n % 4099 == 0) kept = e; return kept == null ? 0 : kept.value; }
    }
    static int replaced(int n) {
        try { try { return even(n); } catch (Odd e) { throw new Rare(e.value + 1); } } catch (Rare e) { return e.value; }
    }
    static int failing(int n) { throw new IllegalArgumentException(); }
    static int traced(int n) {
        try { return n % 16 == 0 ? failing(n) : n; } catch (IllegalArgumentException e) { return e.getStackTrace()[0].getMethodName().length(); }
    }
    static int leaving(int n) { try { return any(n); } catch (Odd e) { return 1; } }

    static void check(String name, IntUnaryOperator f) {
        long sum = 0;
        for (int n = 0; n < 12_000; n++) try { sum = sum * 31 + f.applyAsInt(n); } catch (RuntimeException e) { sum += e.getClass().getName().length(); }
        System.out.println(name + " " + sum);
    }

    public static void main(String[] args) {
        check("local", CompiledCatches::local);
        check("byClass", CompiledCatches::byClass);
        check("throughFinally", CompiledCatches::throughFinally);
        check("throughLocks", CompiledCatches::throughLocks);
        check("retry", CompiledCatches::retry);
        check("inLoops", CompiledCatches::inLoops);
        check("sometimesKept", CompiledCatches::sometimesKept);
        check("replaced", CompiledCatches::replaced);
        check("traced", CompiledCatches::traced);
        check("leaving", CompiledCatches::leaving);
        long sum = 0;
        for (int n = 0; n < 150_000; n++) try { sum += even(n); } catch (Odd e) { sum--; }
        System.out.println("entered in the loop " + sum);
    }
}
