// Every task has ended, so why are their spans still alive?
// A task that fails skips the pop, and the pool's threads live on with their thread-local stacks.
// @flags -Xms64m -Xmx64m
// @says growing openSpans {tags}
// @says growing {push}
// @never weak-key-pinned
// @never growing {work}
import java.util.ArrayDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class SpansOnPoolThreads {
    static class Span {
        final byte[] tags = new byte[6000]; // site tags
    }

    static final ThreadLocal<ArrayDeque<Span>> openSpans = ThreadLocal.withInitial(ArrayDeque::new);
    static volatile byte[] work;

    static boolean handle(int n) {
        openSpans.get().push(new Span()); // site push
        work = new byte[40_000]; // site work
        if (n % 3 == 0) return false;
        openSpans.get().pop();
        return true;
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        int failed = 0;
        for (int i = 0; i < 4000; i++) {
            int n = i;
            if (!pool.submit(() -> handle(n)).get()) failed++;
        }
        System.out.println(failed);
        pool.shutdown();
    }
}
