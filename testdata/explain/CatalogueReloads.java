// Memory doubles while the catalogue reloads, so is the old one kept?
// No: the new one is built beside it and then replaces it, five times over.
// @flags -Xms128m -Xmx128m
// @says CatalogueReloads.current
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

public class CatalogueReloads {
    record Product(String name, long[] prices) {}

    static volatile Map<Integer, Product> current = Map.of();
    static byte[] line;

    static void reload(int version) {
        Map<Integer, Product> next = new HashMap<>();
        for (int i = 0; i < 10_000; i++) {
            line = new byte[4000];
            next.put(i, new Product("product " + i + " v" + version, new long[40]));
        }
        current = next;
    }

    public static void main(String[] args) {
        for (int version = 0; version < 5; version++) reload(version);
        System.out.println(current.size());
    }
}
