// Nobody removes the notes on finished requests, so does the map leak?
// No: its keys are weak and the notes do not refer to them, so entries go after each collection.
// @flags -Xms128m -Xmx128m
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.util.Map;
import java.util.WeakHashMap;

public class NotesOnWeakKeys {
    static class Request {
        final byte[] body = new byte[5000];
    }

    static final Map<Request, long[]> notes = new WeakHashMap<>();

    public static void main(String[] args) {
        long bytes = 0;
        for (int i = 0; i < 30_000; i++) {
            Request request = new Request();
            notes.put(request, new long[50]);
            bytes += request.body.length;
        }
        System.out.println(bytes);
    }
}
