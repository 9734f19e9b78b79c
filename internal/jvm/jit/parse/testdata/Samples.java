import java.lang.invoke.MethodHandles;

class Samples {
    interface Shape { int sides(); }
    static class Triangle implements Shape { public int sides() { return 3; } }
    static class Square implements Shape { public int sides() { return 4; } }
    static class Pentagon implements Shape { public int sides() { return 5; } }
    static class Base { int size() { return 1; } }
    static class Derived extends Base {}

    static final Shape[] SHAPES = {new Triangle(), new Square(), new Pentagon()};
    static final int ANSWER = Integer.parseInt("42");
    static int counter;

    static void warm() {
        for (int i = 0; i < 6; i++) {
            one(SHAPES[0]);
            two(SHAPES[i % 2]);
            many(SHAPES[i % 3]);
        }
        alone(new Derived());
        inlined(1, 1);
        cold(1);
        unreached(0, 0);
        castOfNull(null);
        constant();
        caught(new int[1], 0, 0);
        rethrown(new Error(), 0);
        dead(new int[1], 0, 0);
        sum(0, 1);
        caller();
    }

    static int one(Shape s) { return s.sides(); }
    static int two(Shape s) { return s.sides(); }
    static int many(Shape s) { return s.sides(); }
    static int alone(Base b) { return b.size(); }

    static int quotient(int a, int b) { return a / b; }
    static int inlined(int a, int b) { return quotient(a, b) + a; }
    static int large(int a) { return ((((((a * a + a) * a + a) * a + a) * a + a) * a + a) * a + a) * a + a; }
    static int cold(int a) { return large(a); }
    static void hot() { for (int i = 0; i < 30; i++) cold(i); }

    static int unreached(int a, int b) { return a == 0 ? a : counter + b; }
    static Object castOfNull(Object o) { return (Runnable) o; }
    static int constant() { return ANSWER + 1; }

    static int dead(int[] a, int unused, int kept) { return a.length + kept; }
    static void fail(Error e) { throw e; }
    static int rethrown(Error e, int kept) {
        try { fail(e); } catch (Error caught) { return kept; }
        return 0;
    }

    static int caught(int[] a, int unused, int kept) {
        try { return a.length; } catch (NullPointerException e) { return kept; }
    }

    static int sum(int unused, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += i;
        return sum;
    }

    static int nowAndThen(int n) {
        int total = 0;
        for (int i = 0; i < n; i++) {
            if (i % 200 == 0) for (int j = 0; j < 1000; j++) total += j;
            if (i % 200 == 1) for (int j = 0; j < 3; j++) total ^= j;
        }
        return total;
    }

    static class Tally {
        int n;
        void grow() { n = ((((((n * n + n) * n + n) * n + n) * n + n) * n + n) * n + n) * n + n; }
        synchronized void growLocked() { grow(); }
    }

    static void makeTallies() {
        for (int i = 0; i < 20; i++) { fresh(); seldom(i); seldomLocked(i); given(new Tally()); }
    }

    static int fresh() { Tally t = new Tally(); t.grow(); return t.n; }
    static int given(Tally t) { t.grow(); return t.n; }
    static int seldom(int i) { Tally t = new Tally(); if (i == 0) t.grow(); return t.n; }
    static int seldomLocked(int i) { Tally t = new Tally(); if (i == 0) t.growLocked(); return t.n; }

    static Object caller() { return MethodHandles.lookup(); }
}
