/** Throws and catches in every way, often. */
public class Thrower {
    static final int[] INTS = new int[4];
    static final Object[] THINGS = {"text", 1, null}, STRINGS = new String[1];
    static int cleaned;

    static synchronized int unwind(int depth, int n) {
        try { return depth == 0 ? fail(n) : unwind(depth - 1, n) + 1; } finally { cleaned++; }
    }

    static int fail(int n) {
        switch (n % 8) {
            case 0: throw new IllegalStateException();
            case 1: return INTS[n];
            case 2: return n / (n & 1);
            case 3: return ((String) THINGS[n % 3]).length();
            case 4: return new int[-n].length;
            case 5: STRINGS[0] = THINGS[n % 3]; return 0;
            default: return n;
        }
    }

    static final boolean FAIL_FAST = INTS.length > 0;

    /** The call is cold, and its handler is all that ends the loop. */
    static int firstFailure(int from) {
        int n = from;
        for (; ; n++) if (n % 100 == 0) try { unwind(9, 0); } catch (Throwable e) { if (FAIL_FAST) break; }
        return n;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < Integer.parseInt(args[0]); n++) {
            if (n % 20 == 0) firstFailure(1);
            try { sum += unwind(5, n); } catch (RuntimeException e) { sum += e.getClass().getName().length(); }
        }
        System.out.println(sum + " " + cleaned);
    }
}
