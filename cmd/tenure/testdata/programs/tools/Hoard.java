import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;

/** Holds a known graph. Given a file, it dumps the heap there; given none, it runs out of memory twice. */
public class Hoard {
    static class Node {
        int number;
        Node next;
        byte[] payload = new byte[100];
    }

    static class Base {
        long wide = -2L << 40;
        char letter = '汉';
    }

    static final class Shelf extends Base {
        boolean flag = true;
        byte tiny = -3;
        short small = -300;
        float single = 1.5f;
        double twice = -2.25;
        Box box = new Box();
        long[] large = new long[300_000];
        Object[] many = new Object[200_001];
    }

    static final class Box {
        Gem gem = new Gem();
        Object plain = new Object();
    }

    static final class Gem {}

    static final class Held {
        int[] data = new int[5000];
    }

    static Node head;
    static Shelf shelf;
    static volatile Object sink;

    public static void main(String[] args) throws IOException {
        build();
        Held held = new Held();
        sink = held; // so that compiled code allocates it too
        sink = null;
        if (args.length == 0) {
            exhaust();
            exhaust();
        } else {
            var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            bean.dumpHeap(args[0], true);
            try {
                bean.dumpHeap(args[0], false);
            } catch (IOException e) {
                System.out.println(e);
            }
        }
        System.out.println(held.data.length);
    }

    static void build() {
        for (int i = 0; i < 1000; i++) {
            Node node = new Node();
            node.number = i;
            node.next = head;
            head = node;
        }
        shelf = new Shelf();
        shelf.large[299_999] = 77;
        shelf.many[200_000] = shelf.box;
    }

    static void exhaust() {
        try {
            for (Object[] chain = null; ; ) chain = new Object[] {chain, new byte[8000]};
        } catch (OutOfMemoryError e) {
            System.out.println("caught");
        }
    }
}
