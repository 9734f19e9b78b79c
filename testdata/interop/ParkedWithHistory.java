// No field holds the messages, and no thread that is running. Each session is a parked virtual thread, with its history in a local.
// @flags -Xms96m -Xmx96m -Xmn8m
// @jdk 21 25
// @says growing history ParkedWithHistory.serve {message}
// @never growing {work}
import java.util.*;
import java.util.concurrent.*;

public class ParkedWithHistory {
    static volatile byte[] work;

    static void serve(BlockingQueue<Integer> inbox, Semaphore served) {
        List<byte[]> history = new ArrayList<>();
        try {
            while (true) {
                history.add(new byte[inbox.take()]); // site message
                work = new byte[8000]; // site work
                served.release();
            }
        } catch (InterruptedException e) {
            System.out.println(history.size());
        }
    }

    public static void main(String[] args) throws Exception {
        List<BlockingQueue<Integer>> inboxes = new ArrayList<>();
        Semaphore served = new Semaphore(0);
        for (int i = 0; i < 200; i++) {
            BlockingQueue<Integer> inbox = new LinkedBlockingQueue<>();
            inboxes.add(inbox);
            Thread.startVirtualThread(() -> serve(inbox, served));
        }
        for (int round = 0; round < 200; round++) {
            for (BlockingQueue<Integer> inbox : inboxes) inbox.add(1000);
            served.acquire(inboxes.size());
        }
        System.out.println("served");
    }
}
