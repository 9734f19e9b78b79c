import java.util.*;
import java.util.stream.Collectors;

/** Allocates in an order that depends on identity hashes and on the library's hash salt. */
public class Repeat {
    public static void main(String[] args) {
        Map<Object, String> cache = new HashMap<>();
        for (int i = 0; i < 60_000; i++) {
            Object key = new Object();
            cache.put(key, Set.of("a" + i, "b", "c", "d").stream().limit(2).collect(Collectors.joining()).repeat(1 + key.hashCode() % 20));
            if (cache.size() == 25_000) cache.keySet().removeIf(old -> old.hashCode() % 3 != 0);
        }
        System.out.println(cache.values().iterator().next() + " " + Runtime.getRuntime().freeMemory());
    }
}
