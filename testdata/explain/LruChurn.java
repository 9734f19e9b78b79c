// Keys, values and entries all die in old. Are those three faults?
// One: the cache keeps each for a little longer than the young generation can.
// @flags -Xms40m -Xmx40m -Xmn10m
// @says premature-promotion {put} LruChurn.cache Entry byte[] tune
// @never SurvivorRatio
// @never thrashing
// @tags core generational
import java.util.*;

public class LruChurn {
    static final Map<Long, byte[]> cache = new LinkedHashMap<>() {
        @Override protected boolean removeEldestEntry(Map.Entry<Long, byte[]> eldest) { return size() > 50_000; }
    };

    public static void main(String[] args) {
        for (long key = 0; key < 800_000; key++) cache.put(key, new byte[64]); // site put
        System.out.println(cache.size());
    }
}
