import java.util.*;
import java.util.zip.*;

/** Deflater takes and gives the same bytes as zlib in every call. An argument asks for more rounds. */
public class DeflateBytes {
    static final int[] SIZES = {0, 1, 2, 3, 40, 261, 262, 700, 5000, 32_768, 40_000, 65_274, 65_536, 150_000};
    static final int[] ROOMS = {7, 64, 512, 8192, 33_000, 70_000, 400_000};
    static final int[] FLUSHES = {Deflater.NO_FLUSH, Deflater.NO_FLUSH, Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH};
    static final byte[] out = new byte[400_000];
    static final CRC32 sum = new CRC32();

    /** Noise, few letters, runs, copies of earlier text, and counts so skewed that codes must be shortened. */
    static byte[] corpus() {
        Random r = new Random(1);
        byte[] text = new byte[600_000];
        for (int at = 0, part = 0; at < text.length; part++) {
            int end = Math.min(text.length, at + 1 + r.nextInt(part % 3 == 0 ? 60_000 : 3000));
            while (at < end) {
                switch (part % 5) {
                    case 0 -> text[at++] = (byte) r.nextInt();
                    case 1 -> text[at++] = (byte) ('a' + r.nextInt(12));
                    case 2 -> Arrays.fill(text, at, at = Math.min(end, at + r.nextInt(600)), (byte) r.nextInt(4));
                    case 3 -> {
                        int n = Math.min(end - at, 1 + r.nextInt(r.nextInt(8) == 0 ? 300 : 9));
                        System.arraycopy(text, at - 1 - r.nextInt(Math.min(at, 33_000)), text, at, n);
                        at += n;
                    }
                    default -> text[at++] = (byte) (StrictMath.log(r.nextDouble()) / StrictMath.log(0.6));
                }
            }
        }
        return text;
    }

    static int pick(Random r, int[] choices) { return choices[r.nextInt(choices.length)]; }

    static int call(Deflater d, int room, int flush) {
        int n = d.deflate(out, 0, room, flush);
        sum.update(out, 0, n);
        for (int figure : new int[] {n, d.getTotalIn(), d.getAdler(), d.finished() ? 1 : 0}) {
            sum.update(figure);
            sum.update(figure >> 8);
        }
        return n;
    }

    static void finish(Deflater d, int room) {
        d.finish();
        while (!d.finished()) call(d, room, Deflater.NO_FLUSH);
    }

    static void play(Random r, byte[] text) {
        boolean raw = r.nextBoolean();
        Deflater d = new Deflater(r.nextInt(11) - 1, raw);
        for (int stream = 0; stream < 2; stream++) {
            int room = pick(r, ROOMS), at = r.nextInt(400_000);
            if (r.nextInt(3) == 0) d.setDictionary(text, at, pick(r, SIZES));
            for (int calls = r.nextInt(7); calls > 0; calls--) {
                if (r.nextInt(3) == 0) d.setLevel(r.nextInt(10));
                if (r.nextInt(5) == 0) d.setStrategy(r.nextInt(3));
                if (r.nextBoolean()) call(d, room, Deflater.NO_FLUSH);
                int n = r.nextBoolean() ? pick(r, SIZES) : r.nextInt(1 + pick(r, SIZES)), flush = pick(r, FLUSHES);
                d.setInput(text, at, n);
                at = (at + n) % 400_000;
                if (calls == 1 && r.nextBoolean()) break;
                while (call(d, room, flush) == room || !d.needsInput()) {
                    if (r.nextInt(50) == 0) room = pick(r, ROOMS);
                }
                if (raw && r.nextInt(4) == 0) {
                    for (int i = 0; i < 3; i++) call(d, out.length, Deflater.SYNC_FLUSH);
                    d.setDictionary(text, at, pick(r, SIZES));
                }
            }
            finish(d, room);
            d.reset();
        }
        d.end();
    }

    public static void main(String[] args) {
        byte[] text = corpus();
        for (int level = 0; level <= 9; level++) {
            System.out.print("level " + level + ":");
            for (int strategy = 0; strategy < 3; strategy++) {
                Deflater d = new Deflater(level);
                d.setStrategy(strategy);
                d.setInput(text);
                sum.reset();
                finish(d, out.length);
                System.out.print(" " + d.getTotalOut() + " " + Long.toHexString(sum.getValue()));
                d.end();
            }
            System.out.println();
        }
        Random r = new Random(2);
        for (int round = 0; round < (args.length > 0 ? Integer.parseInt(args[0]) : 15); round++) {
            sum.reset();
            for (int i = 0; i < 10; i++) play(r, text);
            System.out.println("round " + round + ": " + Long.toHexString(sum.getValue()));
        }
    }
}
