// A mapped file that is cut short gives InternalError, also in code that was compiled before or after the mapping.
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;

public class MappedFault {
    static long churn(ByteBuffer b, int rounds) {
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            int at = 65_536 + i % 1000 * 8;
            b.putInt(at, i).put(at + 4, (byte) i);
            sum += b.getLong(at) % 1000 + b.get(at + 4);
        }
        return sum;
    }

    static void cutShort(int warmUp) throws Exception {
        Path file = Files.createTempFile("mapped", null);
        try (FileChannel c = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer map = c.map(FileChannel.MapMode.READ_WRITE, 0, 200_000);
            System.out.println(churn(map, warmUp));
            c.truncate(0);
            try {
                churn(map, 1);
                Thread.sleep(1); // HotSpot may throw a little later
                System.out.println("no fault");
            } catch (InternalError e) {
                System.out.println(e.getClass());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer direct = ByteBuffer.allocateDirect(200_000), heap = ByteBuffer.allocate(200_000);
        long sum = 0;
        for (int i = 0; i < 1000; i++) sum += churn(direct, 20);
        cutShort(0);
        for (int i = 0; i < 2000; i++) sum += churn(direct, 10) + churn(heap, 10);
        cutShort(20_000);
        System.out.println(sum);
    }
}
