import java.util.ArrayList;
import java.util.List;

/** Two young collections, and then a list that fills the heap. */
public class Pileup {
    static final int MB = 1 << 20;
    static final List<byte[]> pile = new ArrayList<>();
    static byte[] survivor, scratch;

    public static void main(String[] args) {
        survivor = new byte[MB / 2];
        for (int i = 0; i < 3; i++) {
            scratch = new byte[5 * MB];
            scratch = null;
        }
        try {
            while (true) {
                pile.add(new byte[MB]);
            }
        } catch (OutOfMemoryError e) {
            pile.clear();
        }
    }
}
