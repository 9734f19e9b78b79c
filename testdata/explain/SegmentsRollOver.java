// The writer holds more and more right up to the end, so is it leaking?
// No: it flushes at 6000 records, has done so three times, and the run ends within the fourth batch.
// @flags -Xms96m -Xmx96m
// @says Writer.batch
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.util.ArrayList;
import java.util.List;

public class SegmentsRollOver {
    static class Writer {
        final List<byte[]> batch = new ArrayList<>();
        int flushes;

        void append(byte[] record) {
            batch.add(record);
            if (batch.size() < 6000) return;
            batch.clear();
            flushes++;
        }
    }

    static final Writer writer = new Writer();
    static byte[] input;

    public static void main(String[] args) {
        for (int i = 0; i < 23_500; i++) {
            input = new byte[10_000];
            writer.append(new byte[800]);
        }
        System.out.println(writer.flushes);
    }
}
