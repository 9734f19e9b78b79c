// Under mark-sweep an 8 MB array does not fit. Are the gaps to blame?
// No: the tiles are all alive, and fewer bytes are free than it needs.
// @flags -Xms32m -Xmx32m
// @tenure -XX:Collector=marksweep
// @says out-of-memory {poster} {tile} tiles
// @never fragmentation
public class HeapReallyFull {
    public static void main(String[] args) {
        byte[][] tiles = new byte[104][];
        for (int i = 0; i < tiles.length; i++) tiles[i] = new byte[256 * 1024]; // site tile
        try {
            byte[] poster = new byte[8 << 20]; // site poster
        } catch (OutOfMemoryError e) {
            System.out.println("no room");
        }
        System.out.println(tiles[1].length);
    }
}
