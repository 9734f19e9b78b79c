// The queue grows for more than half of the run, so is the consumer too slow?
// Only during the rush: afterwards it catches up, and the queue ends empty.
// @flags -Xms96m -Xmx96m
// @says MorningBacklog.jobs
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.util.concurrent.LinkedBlockingQueue;

public class MorningBacklog {
    static final LinkedBlockingQueue<byte[]> jobs = new LinkedBlockingQueue<>();
    static byte[] result;

    public static void main(String[] args) {
        int done = 0;
        for (int tick = 0; tick < 10_000; tick++) {
            int arrivals = tick < 6000 ? 3 : tick % 4 == 0 ? 1 : 0;
            for (int i = 0; i < arrivals; i++) jobs.add(new byte[1000]);
            for (int i = 0; i < 2 && jobs.poll() != null; i++) {
                result = new byte[12_000];
                done++;
            }
        }
        System.out.println(done + " " + jobs.size());
    }
}
