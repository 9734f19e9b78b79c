// A buffer of 8 MB and a list with room for two million are empty at the end. Are they too large?
// No: the buffer is filled and flushed again and again, and the list was made for what it then held.
// @flags -Xms64m -Xmx64m
// @says FilledAndFlushed.batch
// @never oversized
// @never growing
// @tags core
import java.io.ByteArrayOutputStream;
import java.util.*;

public class FilledAndFlushed {
    static final ByteArrayOutputStream batch = new ByteArrayOutputStream();
    static final List<String> seen = new ArrayList<>(2_000_000);

    public static void main(String[] args) {
        long flushed = 0;
        for (int i = 0; i < 2_000_000; i++) {
            batch.writeBytes(new byte[32 + i % 2]);
            seen.add("record");
            if (i % 250_000 == 249_999) {
                flushed += batch.size();
                batch.reset();
            }
        }
        seen.clear();
        System.out.println(flushed);
    }
}
