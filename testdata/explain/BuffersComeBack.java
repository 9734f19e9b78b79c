// The pool makes new buffers as the load rises, so do borrowers forget to return them?
// No: all come back, and the pool stops at the peak number in use, halfway through the run.
// @flags -Xms64m -Xmx64m
// @says BuffersComeBack.idle
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

public class BuffersComeBack {
    static final ArrayDeque<ByteBuffer> idle = new ArrayDeque<>();
    static byte[] reply;

    static void serve(int connections) {
        List<ByteBuffer> borrowed = new ArrayList<>();
        for (int i = 0; i < connections; i++) {
            borrowed.add(idle.isEmpty() ? ByteBuffer.allocate(65_536) : idle.pop());
            reply = new byte[8000];
        }
        idle.addAll(borrowed);
    }

    public static void main(String[] args) {
        for (int round = 1; round <= 240; round++) serve(Math.min(round, 120));
        System.out.println(idle.size());
    }
}
