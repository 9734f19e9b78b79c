import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

public class Direct {
    static final int MB = 1 << 20;
    static final List<ByteBuffer> pool = new ArrayList<>();

    public static void main(String[] args) {
        try {
            for (int i = 0; i < 20; i++) {
                pool.add(ByteBuffer.allocateDirect(MB));
                if (args[0].equals("drop")) {
                    pool.clear();
                }
            }
            System.out.println("Used 20 MB of direct memory, a little at a time.");
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
