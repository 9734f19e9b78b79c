import java.io.*;
import java.util.*;

/** Textbook algorithms, whose loops have branches, tables and objects in them. */
public class Algorithms {
    static final int[] INTS = new Random(1).ints(4096, 0, 1 << 20).toArray();
    static final byte[] BYTES = new byte[1 << 14];
    static { new Random(2).nextBytes(BYTES); }

    public static long sieve() {
        boolean[] crossed = new boolean[50_000];
        int found = 0;
        for (int i = 2; i < crossed.length; i++) if (!crossed[i]) { found++; for (int j = 2 * i; j < crossed.length; j += i) crossed[j] = true; }
        return found;
    }
    public static long mandelbrot() {
        long total = 0;
        for (int y = 0; y < 30; y++) for (int x = 0; x < 40; x++) {
            double a = 0, b = 0;
            int n = 0;
            for (; n < 100 && a * a + b * b < 4; n++) { double t = a * a - b * b + x / 16.0 - 2; b = 2 * a * b + y / 15.0 - 1; a = t; }
            total += n;
        }
        return total;
    }
    static final class Body { double x, y, vx, vy, mass = 1; Body(int i) { x = i; y = i * i % 7; } }
    public static long bodies() {
        Body[] all = new Body[30];
        Arrays.setAll(all, Body::new);
        for (int step = 0; step < 10; step++) {
            for (int i = 0; i < all.length; i++) for (int j = i + 1; j < all.length; j++) {
                Body a = all[i], b = all[j];
                double dx = a.x - b.x, dy = a.y - b.y, square = dx * dx + dy * dy, pull = 0.01 / (square * Math.sqrt(square));
                a.vx -= dx * b.mass * pull; a.vy -= dy * b.mass * pull; b.vx += dx * a.mass * pull; b.vy += dy * a.mass * pull;
            }
            for (Body b : all) { b.x += b.vx; b.y += b.vy; }
        }
        return (long) (1e6 * all[3].x);
    }
    public static long butterflies() {
        double[] re = new double[1024], im = new double[1024];
        for (int i = 0; i < re.length; i++) re[i] = BYTES[i];
        for (int half = 1; half < re.length; half *= 2) for (int start = 0; start < re.length; start += 2 * half) for (int k = start; k < start + half; k++) {
            double a = re[k + half] * 0.8 - im[k + half] * 0.6, b = re[k + half] * 0.6 + im[k + half] * 0.8;
            re[k + half] = re[k] - a; im[k + half] = im[k] - b; re[k] += a; im[k] += b;
        }
        return (long) re[9];
    }
    public static long life() {
        boolean[][] grid = new boolean[48][48], next = new boolean[48][48];
        for (int i = 0; i < 48 * 48; i++) grid[i / 48][i % 48] = BYTES[i] > 20;
        long alive = 0;
        for (int y = 0; y < 48; y++) for (int x = 0; x < 48; x++) {
            int around = 0;
            for (int dy = -1; dy <= 1; dy++) for (int dx = -1; dx <= 1; dx++) if ((dx != 0 || dy != 0) && grid[(y + dy + 48) % 48][(x + dx + 48) % 48]) around++;
            if (next[y][x] = around == 3 || around == 2 && grid[y][x]) alive++;
        }
        return alive;
    }
    public static long shortestPaths() {
        int[][] d = new int[48][48];
        for (int i = 0; i < 48 * 48; i++) d[i / 48][i % 48] = INTS[i];
        for (int k = 0; k < 48; k++) for (int i = 0; i < 48; i++) for (int j = 0; j < 48; j++) if (d[i][k] + d[k][j] < d[i][j]) d[i][j] = d[i][k] + d[k][j];
        return d[3][40];
    }
    public static long transposition() {
        int[] out = new int[4096];
        for (int round = 0; round < 5; round++) for (int y = 0, n = 64 + (INTS[0] >> 30); y < n; y++) for (int x = 0; x < n; x++) out[x * n + y] = INTS[y * n + x];
        return out[70];
    }
    public static long convolution() {
        float[] signal = new float[2048], taps = {0.1f, 0.2f, 0.4f, 0.2f, 0.1f}, out = new float[2048];
        for (int i = 0; i < signal.length; i++) signal[i] = BYTES[i];
        for (int i = 0; i + taps.length <= signal.length; i++) {
            float sum = 0;
            for (int k = 0; k < taps.length; k++) sum += signal[i + k] * taps[k];
            out[i] = sum;
        }
        return (long) out[100];
    }
    public static long bubbleSort() {
        int[] a = Arrays.copyOf(INTS, 200);
        for (int end = a.length - 1; end > 0; end--) for (int i = 0; i < end; i++) if (a[i] > a[i + 1]) { int t = a[i]; a[i] = a[i + 1]; a[i + 1] = t; }
        return a[100];
    }
    static void mergeSort(int[] a, int[] spare, int low, int high) {
        if (high - low < 2) return;
        int middle = low + high >>> 1, i = low, j = middle;
        mergeSort(a, spare, low, middle);
        mergeSort(a, spare, middle, high);
        for (int k = low; k < high; k++) spare[k] = j >= high || i < middle && a[i] <= a[j] ? a[i++] : a[j++];
        for (int k = low; k < high; k++) a[k] = spare[k];
    }
    public static long mergeSort() { int[] a = INTS.clone(); mergeSort(a, new int[a.length], 0, a.length); return a[100]; }
    static final int[] TABLE = new int[256];
    static { for (int n = 0; n < 256; n++) { int c = n; for (int bit = 0; bit < 8; bit++) c = (c & 1) != 0 ? 0xedb88320 ^ c >>> 1 : c >>> 1; TABLE[n] = c; } }
    public static long tableChecksum() { int c = -1; for (byte b : BYTES) c = TABLE[(c ^ b) & 0xff] ^ c >>> 8; return c; }
    public static long modularSums() {
        int a = 1, b = 0;
        long power = 1;
        for (byte x : BYTES) { a = (a + (x & 0xff)) % 65521; b = (b + a) % 65521; power = power * 48271 % 1_000_000_007; }
        return b + power;
    }
    public static long collatz() {
        long steps = 0;
        for (int start = 1; start < 500; start++) for (long n = start; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) steps++;
        return steps;
    }
    public static long divisors() {
        long sum = 0;
        for (int i = 1; i < 1000; i++) { int a = INTS[i], b = INTS[i - 1]; while (b != 0) { int t = a % b; a = b; b = t; } sum += a; }
        return sum;
    }
    public static long bitSet() {
        BitSet a = new BitSet(), b = BitSet.valueOf(BYTES);
        for (int n : INTS) a.set(n >> 3);
        long sum = 0;
        for (int round = 0; round < 10; round++) { a.xor(b); sum += a.cardinality(); }
        a.and(b);
        for (int i = a.nextSetBit(0); i >= 0; i = a.nextSetBit(i + 1)) sum += i;
        return sum;
    }
    static final List<Integer> LIST = new ArrayList<>(Arrays.stream(INTS).boxed().toList());
    public static long listLoops() {
        long sum = 0;
        for (int n : LIST) sum += n;
        for (int i = 0; i < LIST.size(); i++) sum ^= LIST.get(i);
        return sum + LIST.indexOf(-1);
    }
    public static long hexText() {
        StringBuilder text = new StringBuilder();
        for (byte b : BYTES) text.append("0123456789abcdef".charAt(b >> 4 & 15)).append(Character.forDigit(b & 15, 16));
        return text.reverse().charAt(99);
    }
    static final char[] PROSE = "It was the best of times, it was the worst of times; 1859 and on. ".repeat(200).toCharArray();
    public static long wordCount() {
        int words = 0, digits = 0;
        boolean inWord = false;
        for (char c : PROSE) {
            if (Character.isLetter(c)) { if (!inWord) words++; inWord = true; } else inWord = false;
            if (c >= '0' && c <= '9') digits = digits * 10 + c - '0';
        }
        return words + digits;
    }
    public static long dataStreams() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (int n : INTS) { out.writeInt(n); out.writeShort(n); }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        long sum = 0;
        for (int i = 0; i < INTS.length; i++) sum += in.readInt() + in.readShort();
        return sum;
    }
}
