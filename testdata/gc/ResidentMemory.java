// The process gives back what it has freed, and does not grow while classes come and go.
// An argument sets the number of classes, and prints the resident sizes.
// @flags -Xms8m -Xmx160m -Xmn4m -XX:MetaspaceSize=6m
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.function.IntUnaryOperator;

public class ResidentMemory {
    public static class Guest implements IntUnaryOperator {
        static final String NAME = "guest";
        static int[] table = {1, 2, 3};

        public int applyAsInt(int n) { return table[n % 3] + NAME.length() + new Guest[1].length; }
    }

    static class Host extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static Object kept;
    static boolean verbose;

    static long residentMegabytes() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmRSS")).findAny().get();
        long size = Long.parseLong(line.replaceAll("\\D", "")) >> 10;
        if (verbose) System.out.println(size + "M");
        return size;
    }

    static void release(String what) throws Exception {
        long before = residentMegabytes();
        kept = null;
        for (int i = 0; i < 100 && before - residentMegabytes() < 48; i++) {
            System.gc(); // the heap shrinks in steps, and a buffer is freed by another thread
            Thread.sleep(10);
        }
        System.out.println(what + " given back: " + (before - residentMegabytes() >= 48));
    }

    public static void main(String[] args) throws Exception {
        verbose = args.length > 0;
        int classes = verbose ? Integer.parseInt(args[0]) : 24_000;
        byte[] bytes = ResidentMemory.class.getResourceAsStream("ResidentMemory$Guest.class").readAllBytes();
        long[] peaks = new long[2];
        for (int i = 0; i < classes; i++) {
            ((IntUnaryOperator) new Host().define(bytes).getConstructor().newInstance()).applyAsInt(i);
            if (i % (classes / 20) == 0) peaks[2 * i / classes] = Math.max(peaks[2 * i / classes], residentMegabytes());
        }
        System.out.println("flat: " + (peaks[1] - peaks[0] < 24));

        byte[][] blocks = new byte[64][];
        for (int i = 0; i < blocks.length; i++) java.util.Arrays.fill(blocks[i] = new byte[1 << 20], (byte) 1);
        kept = blocks;
        blocks = null;
        release("heap");
        kept = ByteBuffer.allocateDirect(64 << 20);
        release("direct buffer");
    }
}
