// The number of cached thumbnails rises all through the run, so is the cache unbounded?
// No: it is limited by bytes, and the later thumbnails are smaller.
// @flags -Xms96m -Xmx96m
// @says ThumbnailsByWeight.thumbnails
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

public class ThumbnailsByWeight {
    static final Map<Integer, byte[]> thumbnails = new LinkedHashMap<>(16, 0.75f, true);
    static long weight;
    static byte[] original;

    public static void main(String[] args) {
        for (int i = 0; i < 8000; i++) {
            original = new byte[30_000];
            byte[] small = new byte[9000 - i];
            thumbnails.put(i, small);
            weight += small.length;
            for (Iterator<byte[]> it = thumbnails.values().iterator(); weight > 6 << 20; it.remove()) weight -= it.next().length;
        }
        System.out.println(thumbnails.size());
    }
}
