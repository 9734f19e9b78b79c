import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;

/** Warms loops up on a mapped file, cuts it short, and prints how far each got before its InternalError. */
public class Truncated {
    static final int SIZE = 1 << 18, LEFT = 1 << 16;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    static String vectorStores(ByteBuffer b) {
        int i = 4;
        try { for (; i < SIZE; i += 4) b.putInt(i, i); } catch (InternalError e) { return i + " " + b.getInt(i - 4); }
        return "";
    }
    static String vectorSum(ByteBuffer b) {
        int i = 4;
        long sum = 0;
        try { for (; i < SIZE; i += 4) sum += b.getInt(i); } catch (InternalError e) { return i + " " + sum; }
        return sum == 1 ? null : "";
    }
    static String unrolled(ByteBuffer b) {
        int i = 0;
        double sum = 0;
        try { for (; i < SIZE; i += 24) sum += b.getInt(i); } catch (InternalError e) { return i + " " + sum; }
        return sum == 1 ? null : "";
    }
    static String atomic(ByteBuffer b) {
        int i = 0;
        try { for (; i < SIZE; i += 64) INTS.getAndAdd(b, i, 0); } catch (InternalError e) { return "" + i; }
        return "";
    }
    static String routine(ByteBuffer b) {
        ByteBuffer same = b.slice();
        try { for (int i = 0; i < 4; i++) b.mismatch(same); } catch (InternalError e) { return "thrown"; }
        return "";
    }

    static String copy(ByteBuffer b) {
        byte[] bytes = new byte[64];
        int i = 0;
        try { for (; i < SIZE; i += 1024) b.get(i, bytes); } catch (InternalError e) { return "" + i; }
        return "";
    }

    static String all(ByteBuffer b) { return String.join("\n", vectorStores(b), vectorSum(b), unrolled(b), atomic(b), routine(b), copy(b)); }

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("mapped", null);
        try (FileChannel c = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer map = c.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            for (int round = 0; round < 400; round++) all(map);
            c.truncate(LEFT);
            System.out.println(all(map));
        }
    }
}
