// The queue was emptied once, after the start-up's burst. Since then it has only grown, to three times that.
// @flags -Xmx256m
// @says growing LeakAfterBurst.pending
import java.util.*;

public class LeakAfterBurst {
    static final Deque<byte[]> pending = new ArrayDeque<>();
    static volatile Object scratch;

    static void take(int requests, boolean keep) {
        for (int i = 0; i < requests; i++) {
            scratch = new byte[10_000];
            if (keep) pending.add(new byte[10_000]);
        }
    }

    public static void main(String[] args) {
        take(2000, true);
        pending.clear();
        take(2000, false);
        take(6000, true);
        System.out.println(pending.size());
    }
}
