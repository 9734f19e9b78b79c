// Frozen frames go on in their old code, compiled or not, after their class has been redefined and its code swept.
// @agent
// @flags -Xmx64m
// @jdk 21 25
import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;

public class VirtualRedefined {
    static Instrumentation tools;
    static volatile CountDownLatch gate = new CountDownLatch(0);
    static final Object door = new Object();

    public static void premain(String options, Instrumentation given) {
        tools = given;
    }

    record Pair(long a, String b) {}

    static class Subject {
        static String word() { return "old-callee"; }

        static String deep(int depth) throws InterruptedException {
            Pair kept = new Pair(depth, "old-frame");
            if (depth == 0) gate.await();
            String below = depth == 0 ? "" : deep(depth - 1);
            return below.length() + " " + kept.b + " " + word();
        }

        static String queued() {
            synchronized (door) {
                return "old-frame " + word();
            }
        }
    }

    static void redefine(String prefix) throws Exception {
        byte[] bytes = Subject.class.getResourceAsStream("VirtualRedefined$Subject.class").readAllBytes();
        String edited = new String(bytes, StandardCharsets.ISO_8859_1).replace("old-", prefix);
        tools.redefineClasses(new ClassDefinition(Subject.class, edited.getBytes(StandardCharsets.ISO_8859_1)));
    }

    static FutureTask<String> start(Callable<String> call, Thread.State until) throws InterruptedException {
        FutureTask<String> task = new FutureTask<>(call);
        for (Thread thread = Thread.startVirtualThread(task); thread.getState() != until; ) Thread.sleep(1);
        return task;
    }

    public static void main(String[] args) throws Exception {
        for (int rounds : new int[] {0, 20_000}) {
            for (int i = 0; i < rounds; i++) {
                Subject.deep(2);
                Subject.queued();
            }
            gate = new CountDownLatch(1);
            List<FutureTask<String>> tasks = new ArrayList<>();
            synchronized (door) {
                tasks.add(start(() -> Subject.deep(40), Thread.State.WAITING));
                tasks.add(start(Subject::queued, Thread.State.BLOCKED));
                for (String prefix : List.of("mid-", "new-")) {
                    redefine(prefix);
                    System.gc();
                    System.gc();
                }
            }
            gate.countDown();
            for (FutureTask<String> task : tasks) System.out.println(task.get());
            redefine("old-");
        }
    }
}
