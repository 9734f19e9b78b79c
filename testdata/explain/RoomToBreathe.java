// Full collections run one after another. Is the heap too small?
// No: the arrays are born in old, and each collection frees far more than it keeps. The other collections were asked for.
// @flags -Xms32m -Xmx32m -Xmn8m -XX:PretenureSizeThreshold=512k
// @log GC\(12\) Pause Full \(Allocation Failure\)
// @says old-full {frame}
// @never thrashing
// @tags core generational
public class RoomToBreathe {
    static final byte[] palette = new byte[4 << 20];
    static byte[] frame;

    public static void main(String[] args) {
        for (int i = 0; i < 300; i++) frame = new byte[1 << 20]; // site frame
        for (int i = 0; i < 12; i++) System.gc();
        System.out.println(frame.length + palette.length);
    }
}
