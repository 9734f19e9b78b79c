// Nothing else refers to the keys of this WeakHashMap, so why does it fill the heap?
// The map holds its values strongly, and each value points back at its own key.
// @flags -Xms32m -Xmx32m
// @log Pause Full \(Allocation Failure\) [23]\dM->[23]\dM
// @says weak-key-pinned Preview source
// @says out-of-memory {pixels} previews
// @never loader-leak
// @never stale-local
// @tags core
import java.util.Map;
import java.util.WeakHashMap;

public class ValueHoldsKey {
    static class Document {}

    static class Preview {
        final Document source;
        final int[] pixels = new int[64 * 1024]; // site pixels

        Preview(Document source) {
            this.source = source;
        }
    }

    static Map<Document, Preview> previews = new WeakHashMap<>();

    public static void main(String[] args) {
        try {
            for (int i = 0; i < 1000; i++) {
                Document document = new Document();
                previews.put(document, new Preview(document));
            }
            System.out.println("all previews made");
        } catch (OutOfMemoryError e) {
            previews = null;
            System.out.println("out of memory");
        }
    }
}
