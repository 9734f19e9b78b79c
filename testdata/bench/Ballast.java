// Fills the heap as a server might, with as many objects as -Dobjects says, and dumps it to -Dfile.
// @flags -Xmx4g
// @tags dump
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;

public class Ballast {
    /** With its map entry and key, an order is eight objects. */
    static class Order {
        final String note;
        final List<Item> items = new ArrayList<>(2);
        Order related;

        Order(long id, Random random) {
            note = "order " + id + " for customer " + random.nextInt(1_000_000) + " at the usual address, by post";
            items.add(new Item());
        }
    }

    static class Item {
        long price;
        int count;
    }

    static final Map<Long, Order> orders = new HashMap<>();

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int id = 0; id < Integer.getInteger("objects", 80_000) / 8; id++) {
            Order order = new Order(id, random);
            orders.put((long) id, order);
            order.related = orders.get((long) random.nextInt(id + 1));
        }
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(System.getProperty("file", "ballast.hprof"), true);
        System.out.println("dumped");
    }
}
