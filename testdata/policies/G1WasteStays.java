// Each array is 16 bytes over a region, and a heap this small cannot have regions that would hold several.
// @flags -XX:+UseG1GC -Xms24m -Xmx24m
// @says humongous-waste {buffer} No G1HeapRegionSize 16 smaller
public class G1WasteStays {
    static byte[][] buffers = new byte[6][];

    public static void main(String[] args) {
        for (int i = 0; i < buffers.length; i++) buffers[i] = new byte[1 << 20]; // site buffer
        System.out.println(buffers.length);
    }
}
