import java.lang.ref.WeakReference;

public class Counting {
    static class Node {
        Node next;
        final byte[] data = new byte[1 << 20];
    }

    public static void main(String[] args) {
        Node[] held = {pair(false), pair(true)};
        WeakReference<Node> chain = new WeakReference<>(held[0]);
        WeakReference<Node> ring = new WeakReference<>(held[1]);
        System.gc(); // counts the references
        held[0] = held[1] = null;
        System.gc(); // takes one from each first node
        System.out.println("a chain of two: " + (chain.get() == null ? "freed" : "kept"));
        System.out.println("a ring of two: " + (ring.get() == null ? "freed" : "kept"));
    }

    static Node pair(boolean ring) {
        Node first = new Node();
        first.next = new Node();
        if (ring) {
            first.next.next = first;
        }
        return first;
    }
}
