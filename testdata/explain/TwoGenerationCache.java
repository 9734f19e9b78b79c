// The hot map only ever gains entries, so why does memory stay bounded?
// When it is full it becomes the cold map, and the old cold map is dropped.
// @flags -Xms64m -Xmx64m
// @says TwoGenerationCache.cold
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.util.HashMap;
import java.util.Map;

public class TwoGenerationCache {
    static Map<Integer, long[]> hot = new HashMap<>(), cold = new HashMap<>();
    static byte[] text;

    public static void main(String[] args) {
        for (int i = 0; i < 24_900; i++) {
            if (hot.size() == 5000) {
                cold = hot;
                hot = new HashMap<>();
            }
            text = new byte[9000];
            hot.put(i, new long[80]);
        }
        System.out.println(hot.size() + cold.size());
    }
}
