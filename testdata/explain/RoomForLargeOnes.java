// Under mark-sweep, why does a collection run while a quarter of the heap is free?
// That part is kept for large objects; the free memory is not in pieces.
// @flags -Xms32m -Xmx32m
// @tenure -XX:Collector=marksweep
// @says heap-full {small} "kept for large objects"
// @never "gaps too small"
// @never fragmentation
public class RoomForLargeOnes {
    static volatile Object latest;

    public static void main(String[] args) {
        for (int i = 0; i < 100_000; i++) latest = new byte[1000]; // site small
        System.out.println("done");
    }
}
