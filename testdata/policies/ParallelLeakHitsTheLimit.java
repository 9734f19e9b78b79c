// @flags -XX:+UseParallelGC -Xmx32m
// @jdk 17
// @says out-of-memory ParallelLeakHitsTheLimit.orders
import java.util.*;

/** A plain leak ends in the limit of overhead: full collections leave some of old free, and the program creeps on in that. */
public class ParallelLeakHitsTheLimit {
    static Map<Integer, String> orders = new HashMap<>();

    public static void main(String[] args) {
        Random random = new Random(1);
        try {
            for (int i = 0; ; i++) orders.put(i, "{\"order\":" + i + ",\"sku\":\"S" + random.nextInt(9999) + "\"}");
        } catch (OutOfMemoryError e) {
            orders = null;
            System.out.println(e.getMessage());
        }
    }
}
