// What a program can see of its frames does not change when they are compiled: objects that were never
// allocated come back with their fields and locks, traces name inlined methods, and overflow is caught.
// @flags -Xmx32m -Xmn2m
// @tags core
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;

public class CompiledFrames {
    static final int HOT = 20_000;

    static class Cell {
        int number;
        double real;
        byte small;
        Cell inner;
        long[] array;
    }

    static Cell escaped;
    static boolean held;

    static int rebuilt(int i, boolean rare) {
        Cell outer = new Cell(), inner = new Cell();
        outer.inner = inner;
        outer.array = new long[] {i, -i};
        synchronized (outer) {
            synchronized (outer) {
                for (int n = 0; n < 3; n++) inner.number += i;
                inner.real = i / 4.0;
                inner.small = (byte) (i + 200);
                if (rare) {
                    escaped = outer;
                    held = Thread.holdsLock(outer);
                }
            }
        }
        return outer.inner.number;
    }

    static int third(int[] a, int i) { return a[i]; }
    static int second(int[] a, int i) { return third(a, i) + 1; }
    static synchronized int first(int[] a, int i) { return second(a, i) + 1; }

    static String caught(int[] a, int i) {
        Cell local = new Cell();
        try {
            local.number = 1;
            local.number = first(a, i);
            return null;
        } catch (RuntimeException e) {
            StackTraceElement[] trace = e.getStackTrace();
            return local.number + " " + e.getMessage() + " " + Arrays.toString(Arrays.copyOf(trace, 4));
        }
    }

    static class Base { int value() { return 1; } }
    static class Left extends Base {}
    static class Right extends Base {}
    static class Late extends Base { @Override int value() { return 100; } }

    static int sum(Base[] all, boolean extend) throws Exception {
        int sum = 0;
        for (int i = 0; i < all.length; i++) {
            if (extend && i == 1) all[2] = (Base) Class.forName("CompiledFrames$Late").getDeclaredConstructor().newInstance();
            sum += all[i].value();
        }
        return sum;
    }

    static int total(int[] a, int end) {
        int total = 0;
        for (int i = 0; i < end; i++) total += a[i]++;
        return total;
    }

    static int descend(int n) { return n == 0 ? 0 : descend(n - 1) + 1; }

    static boolean fenced(boolean collect) {
        Object object = new Cell();
        WeakReference<Object> weak = new WeakReference<>(object);
        if (collect) System.gc();
        boolean alive = weak.get() != null;
        Reference.reachabilityFence(object);
        return alive;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < HOT; i++) rebuilt(i, false);
        System.out.println(rebuilt(10, true) + " " + held + " " + Thread.holdsLock(escaped) + " " + escaped.inner.number + " "
                + escaped.inner.real + " " + escaped.inner.small + " " + Arrays.toString(escaped.array));

        int[] a = {1, 2, 3};
        for (int i = 0; i < HOT; i++) caught(a, i % 3);
        System.out.println(caught(a, 3));
        System.out.println(caught(null, 0) + " " + Thread.holdsLock(CompiledFrames.class));

        Base[] all = {new Base(), new Left(), new Right()};
        for (int i = 0; i < HOT; i++) sum(all, false);
        System.out.println("with a class loaded in the loop: " + sum(all, true) + " " + sum(all, false));

        for (int i = 0; i < HOT; i++) total(new int[4], 4);
        System.out.println("no trips: " + total(null, 0));
        try {
            total(a, 5);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " after " + Arrays.toString(a));
        }

        for (int i = 0; i < HOT; i++) descend(5);
        for (int i = 0; i < 2; i++) {
            try {
                descend(Integer.MAX_VALUE);
            } catch (StackOverflowError e) {
                System.out.println(e + " " + e.getStackTrace().length + " " + e.getStackTrace()[500] + " " + descend(1000));
            }
        }

        fenced(true);
        for (int i = 0; i < HOT; i++) fenced(false);
        System.out.println("fenced: " + fenced(true));
    }
}
