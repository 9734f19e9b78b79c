class Samples {
    static int seen;

    static int sum(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }
    static int divide(int a, int b) { try { return a / b + sum(0); } catch (ArithmeticException e) { return -1; } }

    /** Each case reads a static through an instruction of its own, which is resolved at its first run. The call keeps it from being tiny. */
    static int rare(int which) { switch (which) { case 1: return seen + 1; case 2: return seen + 2; default: return sum(0); } }
    static int twoLoops(int n, int m) { int s = 0; for (int i = 0; i < n; i++) s++; for (int i = 0; i < m; i++) s += seen + 1; return s; }
    static int callsRare(int which) { return rare(which); }

    /** Calls hook, which a test supplies, under a frame of its own. */
    static int outer(int n) { hook(); return n + 1; }
    static native void hook();

    static final Object CONSTANT = new Object();
    static Object reflect() throws Exception { return Samples.class.getDeclaredField("CONSTANT").get(null); }
    static long expose() throws Exception {
        var instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        return ((sun.misc.Unsafe) instance.get(null)).staticFieldOffset(Samples.class.getDeclaredField("CONSTANT"));
    }

    /** Its check of the range can be hoisted, but fails there if the loop would have left early. */
    static int find(int[] a, int limit) { for (int i = 0; i < limit; i++) if (a[i] == 0) return i; return -1; }
}
