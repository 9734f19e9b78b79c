// Half of the heap is free, so why does an 8 MB array not fit?
// Every second tile is still alive, and mark-sweep cannot move them together.
// @flags -Xms32m -Xmx32m
// @tenure -XX:Collector=marksweep
// @says fragmentation {poster} gap
// @says heap-full {poster}
// @says out-of-memory {poster} {tile}
// @never eden-full
// @never occupancy
public class ScatteredPins {
    public static void main(String[] args) {
        byte[][] tiles = new byte[112][];
        for (int i = 0; i < tiles.length; i++) tiles[i] = new byte[256 * 1024]; // site tile
        for (int i = 0; i < tiles.length; i += 2) tiles[i] = null;
        try {
            byte[] poster = new byte[8 << 20]; // site poster
        } catch (OutOfMemoryError e) {
            // Whether it fits depends on the collector.
        }
        System.out.println(tiles[1].length);
    }
}
