// Half of the heap is free after a full collection, so why does 8 MB not fit? Humongous objects never move.
// @flags -XX:+UseG1GC -Xms64m -Xmx64m
// @says fragmentation {wide} G1HeapRegionSize
// @says heap-full {wide} row
// @never humongous-waste
// @never markcompact
// @jdk 17
public class G1PinnedGaps {
    static byte[][] tiles = new byte[58][];
    static byte[] wide;

    public static void main(String[] args) {
        for (int i = 0; i < tiles.length; i++) tiles[i] = new byte[(1 << 20) - 16];
        for (int i = 0; i < tiles.length; i += 2) tiles[i] = null;
        try {
            wide = new byte[8 << 20]; // site wide
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
    }
}
