// Each comparison of floats and its negation, which differ for NaN: as a choice of values and as a branch, with either operand a constant.
// @tags core
public class FloatComparisons {
    static final double[] VALUES = {Double.NEGATIVE_INFINITY, -0.0, 0.0, 1.5, Double.NaN};
    static final int[] SEEN = new int[12];

    static int choose(float a, float b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (a != b ? 8 : 0) | (a >= b ? 16 : 0) | (a > b ? 32 : 0)
            | (!(a < b) ? 64 : 0) | (!(a <= b) ? 128 : 0) | (!(a == b) ? 256 : 0) | (!(a != b) ? 512 : 0) | (!(a >= b) ? 1024 : 0) | (!(a > b) ? 2048 : 0);
    }

    static int branch(float a, float b) {
        int[] seen = SEEN;
        if (a < b) seen[0]++; if (a <= b) seen[1]++; if (a == b) seen[2]++;
        if (a != b) seen[3]++; if (a >= b) seen[4]++; if (a > b) seen[5]++;
        if (!(a < b)) seen[6]++; if (!(a <= b)) seen[7]++; if (!(a == b)) seen[8]++;
        if (!(a != b)) seen[9]++; if (!(a >= b)) seen[10]++; if (!(a > b)) seen[11]++;
        return take();
    }

    static int choose(double a, double b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (a != b ? 8 : 0) | (a >= b ? 16 : 0) | (a > b ? 32 : 0)
            | (!(a < b) ? 64 : 0) | (!(a <= b) ? 128 : 0) | (!(a == b) ? 256 : 0) | (!(a != b) ? 512 : 0) | (!(a >= b) ? 1024 : 0) | (!(a > b) ? 2048 : 0);
    }

    static int branch(double a, double b) {
        int[] seen = SEEN;
        if (a < b) seen[0]++; if (a <= b) seen[1]++; if (a == b) seen[2]++;
        if (a != b) seen[3]++; if (a >= b) seen[4]++; if (a > b) seen[5]++;
        if (!(a < b)) seen[6]++; if (!(a <= b)) seen[7]++; if (!(a == b)) seen[8]++;
        if (!(a != b)) seen[9]++; if (!(a >= b)) seen[10]++; if (!(a > b)) seen[11]++;
        return take();
    }

    static int take() {
        int bits = 0;
        for (int i = 0; i < SEEN.length; i++) {
            bits |= SEEN[i] << i;
            SEEN[i] = 0;
        }
        return bits;
    }

    static int withZero(double a) { return choose(a, 0.0) << 12 | choose(0f, (float) a); }
    static int withNaN(double a) { return choose(Double.NaN, a) << 12 | choose((float) a, Float.NaN); }
    static int withItself(double a) { return choose(a, a) << 12 | branch((float) a, (float) a); }

    static int[] table() {
        int[] results = new int[VALUES.length * (4 * VALUES.length + 3)];
        int n = 0;
        for (double a : VALUES) {
            for (double b : VALUES) {
                results[n++] = choose(a, b);
                results[n++] = branch(a, b);
                results[n++] = choose((float) a, (float) b);
                results[n++] = branch((float) a, (float) b);
            }
            results[n++] = withZero(a);
            results[n++] = withNaN(a);
            results[n++] = withItself(a);
        }
        return results;
    }

    public static void main(String[] args) {
        int[] first = table();
        for (int i = 0; i < first.length; i++) System.out.print(Integer.toHexString(first[i]) + ((i + 1) % (first.length / VALUES.length) == 0 ? "\n" : " "));
        int different = 0;
        for (int round = 0; round < 3000; round++) different += java.util.Arrays.equals(table(), first) ? 0 : 1;
        System.out.println("rounds that differ once compiled: " + different);
    }
}
