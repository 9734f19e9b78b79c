// Counted loops at the ends of their counters' range, over several strips, and while another thread moves their arrays.
import java.util.*;

public class CountedLoops {
    static long up(int from, int to) { long sum = 0; for (int i = from; i < to; i++) sum += i; return sum; }
    static long wraps(int from, int trips) { long sum = 0; for (int i = from, n = 0; n < trips; i += 1000, n++) sum += i; return sum; }
    static long until(int from, int to) { long sum = 0; for (int i = from; i != to; i++) sum += (long) i * 3; return sum; }
    static long down(long from, long to) { long sum = 0; for (long i = from; i >= to && i <= from; i -= 3) sum ^= i * i; return sum; }
    static long meet(int i, int j) { long sum = 0; for (; i < j && sum < 500; i += 2, j -= 5) sum++; return sum + i + j; }

    static String shifted(int[] a, int[] b, int by, int from, int to) {
        int i = from;
        try {
            for (; i < to; i++) a[i + by] = b[i] + 1;
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName() + " at " + i;
        }
        return "done";
    }

    static int strided(byte[] a, int from, int stride) {
        int marks = 0;
        try { for (int i = from; i < a.length; i += stride) a[i] = (byte) ++marks; } catch (ArrayIndexOutOfBoundsException e) { return -marks; }
        return marks;
    }

    /** Sums and products of floats, each of which rounds differently if its terms are regrouped. */
    static String rounded(double[] a, float[] b, double start) {
        double roots = start, some = start, less = start, twice = start, backwards = start;
        float product = 1, mixed = (float) start;
        for (int i = 0; i < a.length; i++) roots += Math.sqrt(Math.abs(a[i]));
        for (int i = 0; i < a.length; i++) if (a[i] > 1e3) some = a[i] + some;
        for (int i = 0; i < a.length; i++) { less -= 1 / a[i]; mixed += b[i] / 3; }
        for (int i = 0; i < b.length; i++) if (b[i] < 0.5f) product *= 1 + b[i] / 7;
        for (int i = 0; i < a.length; i++) { twice += a[i] / 3; twice += a[i]; }
        for (int i = a.length - 1; i >= 0; i--) backwards += a[i] / 3;
        return roots + " " + some + " " + less + " " + mixed + " " + product + " " + twice + " " + backwards;
    }

    static void rounding() {
        Random random = new Random(1);
        int digest = 0;
        for (int n = 0; n < 2500; n++) {
            double[] a = random.doubles(30 + n % 50).map(x -> Math.scalb(x - 0.3, random.nextInt(40))).toArray();
            float[] b = new float[a.length];
            for (int i = 0; i < b.length; i++) b[i] = random.nextFloat();
            digest = 31 * digest + rounded(a, b, n).hashCode();
        }
        System.out.println(digest + " " + rounded(new double[99], new float[99], -0.0));
    }

    static final class Chain { int[] link; long total; }

    static long moved(int size) {
        int[] a = new int[size];
        int[][] rows = {new int[] {1}, new int[] {2}, new int[] {3}};
        Chain chain = new Chain();
        chain.link = rows[0];
        for (int round = 0; round < 60; round++) {
            for (int i = 0; i < a.length; i++) a[i] += i ^ round;
            for (int i = 0; i < a.length; i++) chain.total += a[i];
            for (int i = 0; i < a.length; i += 2) chain.link = rows[(a[i] + chain.link[0] & 0xffff) % 3];
        }
        return chain.total + chain.link[0];
    }

    static volatile boolean finished;

    public static void main(String[] args) throws InterruptedException {
        final int least = Integer.MIN_VALUE, most = Integer.MAX_VALUE;
        long sum = 0;
        for (int n = 0; n < 3000; n++) {
            int[] a = new int[100];
            sum += up(n, n + 50) + wraps(n, 50) + until(-n, 50 - n) + down(n, n - 200) + meet(0, 400) + strided(new byte[100], n % 3, 1 + n % 4);
            sum += shifted(a, n % 2 == 0 ? a : new int[100], n % 3, 0, 90).length();
        }
        System.out.println(sum);
        System.out.println(up(most - 40_000, most) + " " + up(least, least + 99) + " " + up(most, least) + " " + up(-20_000, 20_001));
        System.out.println(wraps(most - 30_000, 100) + " " + wraps(0, 3_000_000) + " " + until(most - 50, least + 50));
        System.out.println(down(Long.MIN_VALUE + 500, Long.MIN_VALUE) + " " + down(Long.MAX_VALUE, Long.MAX_VALUE - 100_000) + " " + meet(least, most));
        System.out.println(strided(new byte[99], 5, most) + " " + strided(new byte[99], 50, -7) + " " + strided(new byte[99], -1, 2));
        for (int by : new int[] {-17, -1, 0, 1, 7, 8, 15, 16, 17, 100, most, least}) {
            int[] a = new int[40_000];
            Arrays.setAll(a, i -> i * i);
            System.out.println(by + " " + shifted(a, a, by, 10, a.length - 10) + " " + Arrays.hashCode(a));
        }
        System.out.println(shifted(null, null, 0, 0, 0) + ", " + shifted(new int[50], null, 0, 0, 50));
        rounding();

        Thread collector = new Thread(() -> { for (int i = 0; i < 40 && !finished; i++) { System.gc(); Thread.yield(); } });
        moved(3000);
        collector.start();
        System.out.println(moved(200_000));
        finished = true;
        collector.join();
    }
}
