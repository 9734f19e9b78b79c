// zstd-jni, which works on critical arrays: whole frames, streams, direct buffers, and threads that fill one array.
// @flags -Xmx128m
// @maven com.github.luben:zstd-jni:1.5.7-2
import com.github.luben.zstd.*;
import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.stream.IntStream;

public class ZstdJni {
    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        byte[] text = new byte[4 << 20];
        for (int i = 0; i < text.length; i++) text[i] = (byte) ('a' + random.nextInt(1 + i % 7));
        byte[] frame = Zstd.compress(text, 3);
        System.out.println(frame.length + " " + Arrays.equals(Zstd.decompress(frame, text.length), text));

        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (ZstdOutputStream out = new ZstdOutputStream(file).setChecksum(true)) {
            out.write(text);
        }
        try (ZstdInputStream in = new ZstdInputStream(new ByteArrayInputStream(file.toByteArray()))) {
            System.out.println(file.size() + " " + Arrays.equals(in.readAllBytes(), text));
        }

        ByteBuffer direct = ByteBuffer.allocateDirect(text.length).put(text).flip();
        System.out.println(Zstd.decompress(Zstd.compress(direct, 1), text.length).equals(ByteBuffer.wrap(text)));

        byte[] joined = new byte[text.length];
        int part = text.length / 16;
        IntStream.range(0, 16).parallel().forEach(i -> {
            byte[] piece = Zstd.compress(Arrays.copyOfRange(text, i * part, (i + 1) * part));
            Zstd.decompressByteArray(joined, i * part, part, piece, 0, piece.length);
        });
        System.out.println(Arrays.equals(joined, text));

        try {
            Zstd.decompress(Arrays.copyOf(frame, 100), text.length);
        } catch (ZstdException e) {
            System.out.println(e.getMessage());
        }
    }
}
