// No full collection ever runs, and each request is small. Is there a leak all the same?
// Yes: a worker files every session in a map. The library makes the nodes, for that line.
// @flags -Xms128m -Xmx128m -Xmn8m
// @no-log Pause Full
// @says growing {put} sessions
// @never growing {reply}
// @never premature-promotion
// @never explicit
// @never full-collection
// @never no-room-in-eden
// @never stress
// @tags generational
import java.util.HashMap;
import java.util.Map;

public class SlowLeak {
    static final Map<Integer, long[]> sessions = new HashMap<>();
    static byte[] reply;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            for (int id = 0; id < 50_000; id++) {
                sessions.put(id, new long[16]); // site put
                reply = new byte[4096]; // site reply
            }
        });
        worker.start();
        worker.join();
        System.out.println(sessions.size());
    }
}
