import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** However large a write to a file is, and by whatever way, that of another thread does not come in the middle. */
public class WholeWrites {
    interface Way { void write(byte[] record) throws IOException; }

    static final Path FILE = Path.of("log");
    static final int ROUNDS = 3;

    static void race(String name, int size, Way way) throws Exception {
        CyclicBarrier together = new CyclicBarrier(2);
        List<FutureTask<Void>> writers = new ArrayList<>();
        byte[][] records = {new byte[size], new byte[size]};
        Arrays.fill(records[1], (byte) 1);
        for (byte[] record : records) {
            FutureTask<Void> writer = new FutureTask<>(() -> {
                for (int i = 0; i < ROUNDS; i++) {
                    together.await();
                    way.write(record);
                }
                return null;
            });
            writers.add(writer);
            new Thread(writer).start();
        }
        for (FutureTask<Void> writer : writers) writer.get();
        int whole = 0;
        try (var in = new FileInputStream(FILE.toFile())) {
            for (byte[] got = new byte[size]; in.readNBytes(got, 0, size) == size; ) {
                if (Arrays.equals(got, records[got[0]])) whole++;
            }
        }
        System.out.println(name + ", " + size + " bytes: " + whole + " whole");
        Files.delete(FILE);
    }

    public static void main(String[] args) throws Exception {
        for (int size : new int[] {1_000_000, 8_500_000}) {
            try (var out = new FileOutputStream(FILE.toFile())) {
                race("one stream", size, out::write);
            }
        }
        race("channels", 1_000_000, record -> {
            try (var channel = FileChannel.open(FILE, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                channel.write(ByteBuffer.wrap(record));
            }
        });
        race("gathering", 1_000_000, record -> {
            try (var channel = FileChannel.open(FILE, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                channel.write(new ByteBuffer[] {ByteBuffer.wrap(record, 0, 9), ByteBuffer.wrap(record, 9, record.length - 9)});
            }
        });
    }
}
