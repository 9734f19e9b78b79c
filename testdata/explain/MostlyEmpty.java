// Each order has one line and one note, so why do 20,000 of them take 12 MB?
// Each list and each map was made with room for dozens.
// @flags -Xms64m -Xmx64m
// @says oversized {lines} 20,000 ArrayList MostlyEmpty.orders
// @says oversized {note} 20,000 HashMap MostlyEmpty.orders
// @never duplicates
// @tags core
import java.util.*;

public class MostlyEmpty {
    static class Order {
        final List<String> lines = new ArrayList<>(64); // site lines
        final Map<String, String> notes = new HashMap<>(64);
    }

    static final Order[] orders = new Order[20_000];
    static byte[] receipt;

    public static void main(String[] args) {
        for (int i = 0; i < orders.length; i++) {
            orders[i] = new Order();
            orders[i].lines.add("tea");
            orders[i].notes.put("gift", "no"); // site note
        }
        for (int i = 0; i < 2000; i++) receipt = new byte[64 * 1024];
        System.out.println(orders.length);
    }
}
