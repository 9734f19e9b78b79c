class Samples {
    interface Shape { int sides(); }
    static class Square implements Shape { public int sides() { return 4; } }
    static class Failing { static int value = 1 / zero; }
    static class Starting { static int value = new Starting().read() + 1; int read() { return value; } }

    static int zero;
    static long total;
    boolean z; byte b; char c; short s; volatile int v;

    // Instructions that are replaced.
    static int fields() { Samples o = new Samples(); o.z = true; o.b = -1; o.c = 0xffff; o.s = -2; o.v = 4; return o.b + o.c + o.s + o.v; }
    static int statics() { total = 5; return (int) total; }
    static int calls() { Shape s = new Square(); return s.sides() + (int) Math.sqrt(total * 0 + 9) + (s.getClass() == Square.class ? 1 : 0); }
    static int types() { Object o = new int[2]; return o instanceof int[] ? ((int[]) o).length + "abc".length() : 0; }
    static int untaken() { return zero == 0 ? 1 : Failing.value; }
    static int castOfNull() { Object o = null; return (Failing) o == null ? 1 : 0; }
    static int starts() { return Starting.value; }

    // Exceptions.
    static void nullField() { Samples o = null; o.b = 1; }
    static void negativeIndex() { long[] a = new long[2]; a[zero - 1] = 1; }
    static void indexAtLength() { byte[] a = new byte[2]; total = a[2]; }
    static void negativeLength() { Object o = new int[zero - 1]; }
    static void badStore() { Object[] a = new Shape[1]; a[0] = new Square(); a[0] = "text"; }
    static void badCast() { Object o = "text"; Shape s = (Shape) o; }
    static void throwsNull() { throw null; }
    static void recurses() { recurses(); }
    static void failsToStart() { total = Failing.value; }

    static synchronized void throwsLocked() { throw new IllegalStateException(); }
    static int unwinds() {
        int path = 1;
        try {
            try { throwsLocked(); path = 0; } catch (ArithmeticException e) { path = 0; } finally { path = path * 10 + 2; }
        } catch (RuntimeException e) {
            path = path * 10 + 3;
        }
        return Thread.holdsLock(Samples.class) ? 0 : path;
    }

    static int dense(int key) { switch (key) { case -1: return 1; case 0: return 2; case 1: return 3; default: return 0; } }
    static int sparse(int key) { switch (key) { case Integer.MIN_VALUE: return 1; case 7: return 2; case Integer.MAX_VALUE: return 3; default: return 0; } }
}
