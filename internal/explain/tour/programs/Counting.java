import java.lang.ref.WeakReference;

public class Counting {
    static class Node {
        Node next;
        final byte[] data = new byte[1 << 20];
    }

    public static void main(String[] args) {
        WeakReference<Node> chain = pair(false);
        WeakReference<Node> ring = pair(true);
        System.gc();
        System.out.println("a chain of two: " + (chain.get() == null ? "freed" : "kept"));
        System.out.println("a ring of two: " + (ring.get() == null ? "freed" : "kept"));
    }

    /** Links two nodes, and lets go of both. */
    static WeakReference<Node> pair(boolean ring) {
        Node first = new Node();
        first.next = new Node();
        if (ring) {
            first.next.next = first;
        }
        return new WeakReference<>(first);
    }
}
