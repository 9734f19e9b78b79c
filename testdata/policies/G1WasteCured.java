// The regions that G1HalfWasted is told to use: 36 of its buffers now fit, where 32 did not.
// @flags -XX:+UseG1GC -Xms64m -Xmx64m -XX:G1HeapRegionSize=4m
// @never humongous
// @never humongous-waste
// @never out-of-memory
import java.util.*;

public class G1WasteCured {
    public static void main(String[] args) {
        List<byte[]> buffers = new ArrayList<>();
        while (buffers.size() < 36) buffers.add(new byte[1 << 20]);
        System.out.println(buffers.size());
    }
}
