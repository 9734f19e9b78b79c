public class Pauses {
    record Tree(Tree left, Tree right) {}

    static Tree tree;
    static byte[] scratch;

    public static void main(String[] args) {
        tree = grow(18); // half a million objects to mark in each collection
        for (int i = 0; i < 100_000; i++) {
            scratch = new byte[1000];
        }
        System.out.println("Made 100 MB of garbage beside a tree of 12 MB.");
    }

    static Tree grow(int depth) {
        return depth < 0 ? null : new Tree(grow(depth - 1), grow(depth - 1));
    }
}
