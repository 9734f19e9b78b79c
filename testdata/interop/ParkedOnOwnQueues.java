// The parked threads are reached only through main's queues, which do not grow.
// @flags -Xms64m -Xmx64m -Xmn8m
// @jdk 21 25
// @says growing history ParkedOnOwnQueues.serve {message}
import java.util.*;
import java.util.concurrent.*;

public class ParkedOnOwnQueues {
    static void serve(BlockingQueue<String> inbox) {
        List<byte[]> history = new ArrayList<>();
        try {
            for (;;) {
                inbox.take();
                history.add(new byte[8000]); // site message
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        List<BlockingQueue<String>> inboxes = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            BlockingQueue<String> inbox = new SynchronousQueue<>();
            inboxes.add(inbox);
            Thread.startVirtualThread(() -> serve(inbox));
        }
        for (int round = 0; round < 150; round++) {
            for (BlockingQueue<String> inbox : inboxes) inbox.put("hello");
        }
        Thread.sleep(100);
        System.out.println(inboxes.size());
    }
}
