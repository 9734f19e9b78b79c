import java.io.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** The class library's operations on whole arrays, buffers and strings. */
public class Bulk {
    static final int[] INTS = new Random(1).ints(4096).toArray();
    static final double[] DOUBLES = new Random(2).doubles(4096).toArray();
    static final byte[] BYTES = new byte[1 << 14];
    static final String[] WORDS = Arrays.stream(INTS).mapToObj(n -> "Word" + n).toArray(String[]::new);
    static final String TEXT = "Most Objects Die Young, and the few that do not are moved. ".repeat(70);
    static ByteBuffer direct = ByteBuffer.allocateDirect(1 << 15), heap = ByteBuffer.allocate(1 << 15);

    public static long smallTransfers() {
        for (direct.clear(); direct.remaining() >= 40; ) direct.put(BYTES, 0, 40);
        for (direct.flip(); direct.hasRemaining(); ) direct.get(BYTES, 100, 40);
        return direct.position();
    }
    public static long largeTransfers() {
        for (int i = 0; i < 10; i++) heap.clear().put(direct.clear()).position(9).compact();
        return heap.position();
    }
    public static long swappedTransfers() {
        int[] copy = new int[INTS.length];
        for (int i = 0; i < 4; i++) { direct.clear().asIntBuffer().put(INTS); direct.asIntBuffer().get(copy); heap.clear().asDoubleBuffer().put(DOUBLES); }
        return copy[9];
    }
    public static long slices() { long sum = 0; for (int i = 0; i < 2000; i++) sum += heap.clear().slice(i, 16).duplicate().getInt(4) + i; return sum; }
    public static long bufferHash() { return heap.clear().hashCode() + (heap.equals(direct.clear()) ? 1 : 0); }
    public static long smallCopies() {
        long sum = 0;
        for (int i = 0; i < 4000; i++) sum += Arrays.copyOfRange(INTS, i, i + 1 + (i & 15)).clone()[0];
        return sum;
    }
    public static long shifts() { int[] a = new int[500]; for (int i = 0; i < 500; i++) { System.arraycopy(a, 0, a, 1, i); a[0] = i; } return a[77]; }
    public static long largeArrays() { long sum = 0; for (int i = 0; i < 10; i++) sum += Arrays.copyOf(INTS, 30_000)[i] + DOUBLES.clone().length; return sum; }
    public static long grids() { long sum = 0; for (int i = 0; i < 200; i++) sum += new int[8][8 + i % 3][7].length; return sum; }
    public static long referenceArrays() {
        Object[] all = new Object[WORDS.length];
        Arrays.fill(all, "");
        List<String> list = new ArrayList<>(Arrays.asList(WORDS));
        Collections.reverse(list);
        return list.toArray(new String[0]).length + Arrays.copyOf(WORDS, 5000).length + all.length;
    }
    public static long arrayEquality() {
        long sum = 0;
        for (int i = 0; i < 1000; i++) sum += Arrays.equals(INTS, i, i + 1 + i % 20, INTS, i, i + 1 + i % 20) ? 1 : 0;
        return sum + (Arrays.equals(DOUBLES, DOUBLES.clone()) ? 1 : 0) + Arrays.hashCode(DOUBLES);
    }
    public static long arrayStreams() { return Arrays.stream(INTS).sum() + Arrays.stream(INTS).max().getAsInt() + (long) Arrays.stream(DOUBLES).sum() + TEXT.chars().sum(); }
    public static long doubleSort() { double[] copy = DOUBLES.clone(); Arrays.sort(copy); return (long) (1e6 * copy[99]); }
    public static long letterCase() {
        String lower = TEXT.toLowerCase(Locale.ROOT);
        return (lower.equalsIgnoreCase(TEXT) ? 1 : 0) + lower.compareToIgnoreCase(TEXT) + TEXT.strip().length() + TEXT.lastIndexOf("Moss");
    }
    static final String OTHER = new String(TEXT.toCharArray());
    public static long longEquality() { long sum = 0; for (int i = 0; i < 100; i++) sum += TEXT.equals(OTHER) && TEXT.regionMatches(i, OTHER, i, 200) ? 1 : 0; return sum; }
    public static long otherCharsets() {
        return new String(TEXT.getBytes(StandardCharsets.UTF_16LE), StandardCharsets.UTF_16LE).length()
                + new String((TEXT + "é").getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
    }
    public static long readersAndWriters() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8))) { for (int i = 0; i < 60; i++) out.append(TEXT, i, i + 300).append('\n'); }
        return new BufferedReader(new InputStreamReader(new ByteArrayInputStream(bytes.toByteArray()), StandardCharsets.UTF_8)).lines().count();
    }
}
