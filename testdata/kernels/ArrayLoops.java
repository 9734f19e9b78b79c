import java.util.*;

/** Loops over arrays, as numerical code, codecs and algorithms have them. */
public class ArrayLoops {
    static final int N = 4096;
    static final Random RANDOM = new Random(1);
    static final int[] INTS = RANDOM.ints(N, -1000, 1000).toArray(), MORE = new int[N];
    static final long[] LONGS = RANDOM.longs(N).toArray(), MORE_LONGS = new long[N];
    static final double[] DOUBLES = RANDOM.doubles(N).toArray(), MORE_DOUBLES = new double[N];
    static final float[] FLOATS = new float[N];
    static final short[] SHORTS = new short[N], MORE_SHORTS = new short[N];
    static final byte[] BYTES = new byte[4 * N], MORE_BYTES = new byte[4 * N];
    static final double[][] A = new double[64][64], B = new double[64][64], C = new double[64][64];
    static {
        RANDOM.nextBytes(BYTES);
        for (int i = 0; i < N; i++) {
            FLOATS[i] = RANDOM.nextFloat();
            SHORTS[i] = (short) RANDOM.nextInt();
            A[i / 64][i % 64] = i % 7;
            B[i / 64][i % 64] = i % 5;
        }
    }

    static void axpy(double a, double[] x, double[] y) { for (int i = 0; i < x.length; i++) y[i] = a * x[i] + y[i]; }
    public static long scaledSum() {
        Arrays.fill(MORE_DOUBLES, 0);
        for (int round = 0; round < 20; round++) axpy(round, DOUBLES, MORE_DOUBLES);
        return (long) MORE_DOUBLES[99];
    }
    public static long shortVectors() {
        double[] x = Arrays.copyOf(DOUBLES, 6), y = new double[6];
        for (int round = 0; round < 4000; round++) axpy(round, x, y);
        return (long) y[5];
    }
    public static long dotProduct() {
        double sum = 0;
        for (int round = 0; round < 4; round++) for (int i = 0; i < N; i++) sum += DOUBLES[i] * FLOATS[i];
        return (long) sum;
    }
    public static long matrixRows() {
        for (int i = 0; i < 64; i++) {
            Arrays.fill(C[i], 0);
            for (int k = 0; k < 64; k++) for (int j = 0; j < 64; j++) C[i][j] += A[i][k] * B[k][j];
        }
        return (long) C[7][9];
    }
    public static long matrixColumns() {
        for (int i = 0; i < 64; i++) for (int j = 0; j < 64; j++) {
            double sum = 0;
            for (int k = 0; k < 64; k++) sum += A[i][k] * B[k][j];
            C[i][j] = sum;
        }
        return (long) C[7][9];
    }
    public static long stencil() {
        for (int round = 0; round < 10; round++) for (int y = 1; y < 63; y++) for (int x = 1; x < 63; x++) {
            int at = y * 64 + x;
            MORE_DOUBLES[at] = (DOUBLES[at - 1] + DOUBLES[at + 1] + DOUBLES[at - 64] + DOUBLES[at + 64]) * 0.25;
        }
        return (long) (1000 * MORE_DOUBLES[700]);
    }
    public static long extremes() {
        int least = Integer.MAX_VALUE;
        float most = 0;
        for (int round = 0; round < 10; round++) {
            for (int n : INTS) if (n + round < least) least = n + round;
            for (float f : FLOATS) most = Math.max(most, f);
        }
        return least + (long) (1000 * most);
    }
    public static long conditionals() {
        long count = 0;
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < N; i++) MORE[i] = INTS[i] < 0 ? 0 : INTS[i] > 255 ? 255 : INTS[i];
            for (int n : MORE) if (n > round && n % 2 == 0) count += n;
        }
        return count;
    }
    public static long conversions() {
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < N; i++) MORE[i] = (int) (FLOATS[i] * 1000 + round);
            for (int i = 0; i < N; i++) MORE_DOUBLES[i] = Math.sqrt(MORE[i]);
        }
        return (long) MORE_DOUBLES[5];
    }
    public static long narrowElements() {
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < BYTES.length; i++) MORE_BYTES[i] = (byte) (BYTES[i] ^ round);
            for (int i = 0; i < N; i++) MORE_SHORTS[i] = (short) ((SHORTS[i] >> 2) + round);
        }
        return MORE_BYTES[9] + MORE_SHORTS[9];
    }
    public static long bitSets() {
        long ones = 0;
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < N; i++) MORE_LONGS[i] = LONGS[i] & LONGS[i] >>> round;
            for (long word : MORE_LONGS) ones += Long.bitCount(word);
        }
        return ones;
    }
    public static long downwards() {
        for (int round = 0; round < 20; round++) for (int i = N - 1; i >= 0; i--) MORE[i] = INTS[i] + round;
        return MORE[3];
    }
    public static long longCounter() {
        long sum = 0;
        for (long i = 0; i < 50_000; i++) sum += i * i ^ INTS[(int) i & N - 1];
        return sum;
    }
    public static long histogram() {
        int[] counts = new int[256];
        for (int round = 0; round < 4; round++) for (byte b : BYTES) counts[b & 0xff]++;
        return Arrays.hashCode(counts);
    }
    public static long prefixSums() {
        System.arraycopy(INTS, 0, MORE, 0, N);
        for (int round = 0; round < 10; round++) for (int i = 1; i < N; i++) MORE[i] += MORE[i - 1];
        return MORE[N - 1];
    }
    public static long reversal() {
        int[] a = INTS.clone();
        for (int round = 0; round < 21; round++) for (int i = 0, j = N - 1; i < j; i++, j--) { int t = a[i]; a[i] = a[j]; a[j] = t; }
        return a[1];
    }
    public static long pixels() {
        for (int round = 0; round < 4; round++) for (int i = 0; i < N; i++) {
            MORE[i] = (BYTES[4 * i] & 0xff) << 16 | (BYTES[4 * i + 1] & 0xff) << 8 | BYTES[4 * i + 2] & 0xff;
        }
        return MORE[77];
    }
    public static long editDistance() {
        int[] above = new int[201], row = new int[201];
        for (int j = 0; j <= 200; j++) above[j] = j;
        for (int i = 1; i <= 200; i++) {
            row[0] = i;
            for (int j = 1; j <= 200; j++) {
                row[j] = Math.min(Math.min(row[j - 1], above[j]) + 1, above[j - 1] + ((BYTES[i] & 3) == (BYTES[500 + j] & 3) ? 0 : 1));
            }
            int[] t = above; above = row; row = t;
        }
        return above[200];
    }
    public static long knapsack() {
        int[] best = new int[2001];
        for (int item = 0; item < 50; item++) {
            int weight = 1 + Math.abs(INTS[item]) / 4, value = Math.abs(INTS[item + 50]);
            for (int room = 2000; room >= weight; room--) best[room] = Math.max(best[room], best[room - weight] + value);
        }
        return best[2000];
    }
    public static long insertionSort() {
        int[] a = Arrays.copyOf(INTS, 500);
        for (int i = 1; i < a.length; i++) {
            int n = a[i], j = i - 1;
            for (; j >= 0 && a[j] > n; j--) a[j + 1] = a[j];
            a[j + 1] = n;
        }
        return a[250];
    }
    static final int[] SORTED = Arrays.stream(INTS).sorted().toArray();
    public static long binarySearch() { long sum = 0; for (int n : INTS) sum += Arrays.binarySearch(SORTED, n); return sum; }
    static int indexOf(int[] a, int wanted) { for (int i = 0; i < a.length; i++) if (a[i] == wanted) return i; return -1; }
    public static long linearSearch() { long sum = 0; for (int n = 0; n < 50; n++) sum += indexOf(INTS, n); return sum; }
    public static long arrayUtilities() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            System.arraycopy(BYTES, 0, MORE_BYTES, 0, BYTES.length);
            Arrays.fill(MORE_BYTES, BYTES.length - 9, BYTES.length, (byte) round);
            Arrays.fill(MORE_DOUBLES, round);
            sum += Arrays.mismatch(BYTES, MORE_BYTES) + (Arrays.equals(BYTES, MORE_BYTES) ? 1 : 0) + Arrays.compare(BYTES, MORE_BYTES);
        }
        return sum + Arrays.hashCode(INTS) + Arrays.hashCode(LONGS);
    }
}
