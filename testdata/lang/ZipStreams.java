// Inflater and Deflater in pieces: exact consumption, dictionaries, flushes, new levels, direct buffers and damage.
// @tags core
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class ZipStreams {
    static final byte[] TEXT = "the young die young; the old die old. ".repeat(3000).getBytes();
    static final HexFormat HEX = HexFormat.of();

    static ByteBuffer buffer(boolean direct, int size) { return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size); }

    static byte[] finish(Deflater d, byte[] input) {
        byte[] out = new byte[input.length + 1000];
        int n = 0;
        d.setInput(input);
        d.finish();
        while (!d.finished()) n += d.deflate(out, n, 7);
        return Arrays.copyOf(out, n);
    }

    public static void main(String[] args) throws Exception {
        for (int places = 0; places < 4; places++) {
            ByteBuffer text = buffer(places % 2 == 0, TEXT.length).put(TEXT).flip(), packed = buffer(places < 2, 5000);
            Deflater d = new Deflater(places * 3 - 1, places == 1);
            d.setInput(text);
            d.finish();
            while (!d.finished()) d.deflate(packed);
            Inflater i = new Inflater(places == 1);
            i.setInput(packed.put("after".getBytes()).flip());
            ByteBuffer out = buffer(places % 2 == 0, TEXT.length + 1);
            i.inflate(out);
            System.out.println(out.flip().equals(text.flip()) + " " + i.finished() + " " + i.getRemaining() + " "
                    + (i.getBytesRead() == d.getBytesWritten()) + " " + d.getAdler() + " " + i.getAdler());
        }
        for (int level = -1; level <= 9; level++) System.out.print(HEX.formatHex(finish(new Deflater(level), TEXT), 0, 2) + " ");
        System.out.println();

        byte[] dictionary = "the old die young".getBytes(), out = new byte[TEXT.length];
        Deflater d = new Deflater();
        d.setDictionary(dictionary);
        Inflater i = new Inflater();
        i.setInput(finish(d, TEXT));
        System.out.println(i.inflate(out) + " " + i.needsDictionary() + " " + i.getAdler() + " " + i.getBytesRead());
        try {
            i.setDictionary(TEXT);
        } catch (IllegalArgumentException e) {
            System.out.println("wrong dictionary");
        }
        i.setDictionary(ByteBuffer.allocateDirect(dictionary.length).put(dictionary).flip());
        System.out.println(i.inflate(out) + " " + Arrays.equals(out, TEXT) + " " + i.finished());

        d.reset();
        i.reset();
        byte[] piece = new byte[5000];
        for (int flush : new int[] {Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH, Deflater.SYNC_FLUSH}) {
            d.setInput(TEXT, 0, 1000);
            int n = d.deflate(piece, 0, piece.length, flush);
            i.setInput(piece, 0, n);
            System.out.println(HEX.formatHex(piece, n - 4, n) + " " + i.inflate(out) + " " + i.needsInput() + " " + d.deflate(piece, 0, 100, flush));
            d.setLevel(flush * 3);
            d.setStrategy(flush == Deflater.FULL_FLUSH ? Deflater.HUFFMAN_ONLY : Deflater.FILTERED);
            i.setInput(piece, 0, d.deflate(piece));
            i.inflate(out);
        }
        i.setInput(finish(d, TEXT));
        System.out.println(i.inflate(out) + " " + Arrays.equals(out, TEXT) + " " + i.finished() + " " + (i.getAdler() == d.getAdler()));

        for (String damaged : List.of("7800", "789c07", "789c0101000000", "789c4b4c4a4e04238000000000", "789c4b040000620063ff", "789c030200")) {
            i.reset();
            i.setInput(HEX.parseHex(damaged));
            try {
                System.out.println(i.inflate(out) + " " + i.needsInput());
            } catch (DataFormatException e) {
                System.out.println(e.getMessage() + " after " + i.getBytesRead() + " in, " + i.getBytesWritten() + " out");
            }
        }
        try {
            new Deflater(10);
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(200);
            sum.update(TEXT, 3, 70_000);
            sum.update(ByteBuffer.allocateDirect(100).put(TEXT, 0, 100).position(9));
            System.out.println(sum.getValue());
        }
    }
}
