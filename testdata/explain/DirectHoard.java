// The heap is nearly empty, so why is there an OutOfMemoryError?
// Direct buffers have a limit of their own, and the list keeps them all.
// @flags -Xms64m -Xmx64m -XX:MaxDirectMemorySize=8m
// @says out-of-memory direct {buffer} 1024K 8192K frames
// @says explicit Bits.reserveMemory {buffer}
// @never last-resort
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

public class DirectHoard {
    static final List<ByteBuffer> frames = new ArrayList<>();

    public static void main(String[] args) {
        try {
            while (true) frames.add(ByteBuffer.allocateDirect(1 << 20)); // site buffer
        } catch (OutOfMemoryError e) {
            System.out.println(frames.size());
        }
    }
}
