import java.lang.invoke.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Buffers, views of bytes, and the loops under strings. */
public class Bytes {
    static final int N = 1 << 15;
    static final byte[] BYTES = new byte[N];
    static { new Random(1).nextBytes(BYTES); }
    static ByteBuffer heap = ByteBuffer.wrap(BYTES.clone()), direct = ByteBuffer.allocateDirect(N).put(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    static long absolute(ByteBuffer b) {
        long sum = 0;
        for (int i = 0; i < N; i += 4) b.putInt(i, i);
        for (int i = 0; i < N; i += 2) sum += b.getShort(i);
        for (int i = 0; i < N; i++) sum += b.get(i);
        return sum;
    }
    public static long heapAbsolute() { return absolute(heap); }
    public static long directAbsolute() { return absolute(direct); }
    static long relative(ByteBuffer b) {
        long sum = 0;
        for (b.clear(); b.remaining() >= 15; ) b.putInt(b.position()).putDouble(1.5).putShort((short) 7).put((byte) 1);
        for (b.flip(); b.hasRemaining(); ) sum += b.getInt() + (long) b.getDouble() + b.getShort() + b.get();
        return sum;
    }
    public static long heapRelative() { return relative(heap); }
    public static long directRelative() { return relative(direct); }
    public static long floatView() {
        FloatBuffer floats = direct.clear().asFloatBuffer();
        for (int i = 0; i < floats.limit(); i++) floats.put(i, i);
        for (int i = 0; i < floats.limit(); i++) floats.put(i, floats.get(i) * 0.5f);
        return (long) floats.get(99);
    }
    public static long arrayHandle() {
        long hash = 0;
        for (int i = 0; i < N; i += 8) hash = Long.rotateLeft(hash ^ (long) LONGS.get(BYTES, i) * 0x9E3779B97F4A7C15L, 27);
        return hash;
    }
    public static long bufferHandle() {
        long sum = 0;
        ByteBuffer b = direct.clear();
        for (int i = 0; i < N; i += 4) INTS.set(b, i, i);
        for (int i = 0; i < N; i += 4) sum += (int) INTS.get(b, i);
        return sum;
    }
    public static long bufferComparison() {
        long sum = 0;
        for (int i = 0; i < 20; i++) sum += direct.clear().mismatch(heap.clear());
        return sum;
    }
    static final byte[][] TOKENS = new byte[200][];
    static { Arrays.setAll(TOKENS, i -> Arrays.copyOfRange(BYTES, i, i + 10 + i % 90)); }
    public static long shortBase64() {
        long sum = 0;
        for (byte[] token : TOKENS) sum += Base64.getUrlDecoder().decode(Base64.getUrlEncoder().encodeToString(token))[9];
        return sum;
    }

    static final String ENGLISH = "Most objects die young, and the few that do not are moved to the old generation. ".repeat(50) + "The end.";
    static final String CHINESE = "对象优先在新生代分配，长期存活的对象进入老年代。".repeat(100) + "完 end";
    static long vowels(String text) {
        long count = 0;
        for (int i = 0; i < text.length(); i++) { char c = text.charAt(i); if (c == 'a' || c == 'e' || c == '的') count++; }
        return count;
    }
    public static long charAt() { return vowels(ENGLISH) + vowels(CHINESE); }
    public static long indexOf() {
        long sum = 0;
        for (int i = 0; i < 20; i++) {
            sum += ENGLISH.indexOf("The end", i) + ENGLISH.indexOf('T', i) + CHINESE.indexOf('完', i) + CHINESE.indexOf("end", i) + CHINESE.indexOf("完 e", i);
        }
        return sum;
    }
    static final String[] LINES = new Random(2).ints(500, 0, 999).mapToObj(n -> "/srv/data/archive/2001/part-" + n + ".log").toArray(String[]::new);
    public static long shortSearches() {
        long sum = 0;
        for (String line : LINES) sum += line.indexOf('.') + line.indexOf("part") + line.lastIndexOf('/') + (line.startsWith("/srv/data") ? 1 : 0) + (line.endsWith(".log") ? 1 : 0);
        return sum;
    }
    public static long compareTo() { String[] lines = LINES.clone(); Arrays.sort(lines); return lines[99].hashCode(); }
    public static long charArrays() {
        long sum = 0;
        for (int i = 0; i < 10; i++) sum += new String(ENGLISH.toCharArray()).length() + new String(CHINESE.toCharArray()).length();
        return sum;
    }
    public static long encoders() {
        long sum = 0;
        for (int i = 0; i < 10; i++) {
            sum += new String(ENGLISH.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
            sum += StandardCharsets.ISO_8859_1.encode(CharBuffer.wrap(ENGLISH.toCharArray())).limit();
            sum += StandardCharsets.UTF_8.decode(StandardCharsets.UTF_8.encode(CharBuffer.wrap(ENGLISH.toCharArray()))).limit();
        }
        return sum;
    }
    public static long widening() {
        long sum = 0;
        for (int i = 0; i < 10; i++) sum += new StringBuilder(CHINESE).append(ENGLISH).substring(CHINESE.length()).length();
        return sum;
    }
    public static long hashCodes() { return ENGLISH.substring(1).hashCode() + CHINESE.substring(1).hashCode() + Arrays.hashCode(BYTES); }
    public static long replacements() { return ENGLISH.replace(' ', '_').length() + ENGLISH.toUpperCase().length() + ENGLISH.split(" ").length; }
}
