// A method that is running goes on in its old code, compiled or not, and whatever it calls from then on is new.
// @agent
// @flags -Xmx64m
import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;

public class AgentOldFrames {
    static final int WARM = 30_000;
    static Instrumentation tools;
    static volatile CyclicBarrier gate;
    static final Object door = new Object();

    public static void premain(String options, Instrumentation given) {
        tools = given;
    }

    record Pair(long a, String b) {}

    /** It is too deep to be inlined, so its callers wait at a call. */
    static void pause(int depth) {
        if (depth > 0) {
            pause(depth - 1);
        } else if (gate != null) {
            await();
            await();
        }
    }

    static void await() {
        try {
            gate.await();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static int anInt(int n) { if (n > 0) return anInt(n - 1); pause(4); return -7; }
    static long aLong(int n) { if (n > 0) return aLong(n - 1); pause(4); return 1L << 40; }
    static float aFloat(int n) { if (n > 0) return aFloat(n - 1); pause(4); return -1.5f; }
    static double aDouble(int n) { if (n > 0) return aDouble(n - 1); pause(4); return 0.25; }
    static String aText(int n) { if (n > 0) return aText(n - 1); pause(4); return new String("fresh"); }

    static class Subject {
        static String word() { return "old-callee"; }

        static String ints(int n) { Pair p = new Pair(n, "old-frame"); long r = anInt(4); return r + " " + p.a + " " + p.b + " " + word(); }
        static String longs() { return aLong(4) + " old-frame " + word(); }
        static String floats() { return aFloat(4) + " old-frame " + word(); }
        static String doubles() { return aDouble(4) + " old-frame " + word(); }
        static String texts() { Pair p = new Pair(3, "old-frame"); String r = aText(4); return r + " " + p.b + " " + word(); }
        static synchronized String locked() { pause(4); return Thread.holdsLock(Subject.class) + " old-frame " + word(); }
        static String queued() { synchronized (door) { return "old-frame " + word(); } }

        static String catches() {
            try {
                pause(4);
                if (gate != null) throw new ArithmeticException("old-frame");
                return "";
            } catch (ArithmeticException e) { // what it names is first resolved now, in the old pool
                Supplier<String> late = () -> "old-callee";
                return e.getMessage() + " " + late.get() + " " + e.getStackTrace()[0].getMethodName();
            }
        }

        static long spins() throws Exception {
            redefine();
            long sum = 0;
            for (int i = 0; i < 300_000; i++) sum += "old-frame".charAt(0) + word().charAt(0);
            return sum / 300_000 - 'o' - 'n';
        }

        static Throwable trace() { return new Throwable(); }
    }

    static void redefine() throws Exception {
        byte[] bytes = Subject.class.getResourceAsStream("AgentOldFrames$Subject.class").readAllBytes();
        String edited = new String(bytes, StandardCharsets.ISO_8859_1).replace("old-", "new-");
        tools.redefineClasses(new ClassDefinition(Subject.class, edited.getBytes(StandardCharsets.ISO_8859_1)));
    }

    static void restore() throws Exception {
        tools.redefineClasses(new ClassDefinition(Subject.class, Subject.class.getResourceAsStream("AgentOldFrames$Subject.class").readAllBytes()));
    }

    public static void main(String[] args) throws Exception {
        List<Callable<String>> calls = List.of(() -> Subject.ints(5), Subject::longs, Subject::floats, Subject::doubles, Subject::texts,
                Subject::locked, Subject::catches, Subject::queued);
        for (int rounds : new int[] {0, WARM}) {
            for (Callable<String> call : calls)
                for (int i = 0; i < rounds; i++) call.call();
            gate = new CyclicBarrier(calls.size()); // this thread takes the place of the one that is queued
            List<FutureTask<String>> tasks = new ArrayList<>();
            synchronized (door) {
                Thread last = null;
                for (Callable<String> call : calls) {
                    FutureTask<String> task = new FutureTask<>(call);
                    tasks.add(task);
                    (last = new Thread(task)).start();
                }
                await();
                while (last.getState() != Thread.State.BLOCKED) Thread.sleep(1);
                redefine();
                redefine();
                System.gc();
                await();
            }
            for (FutureTask<String> task : tasks) System.out.println(task.get());
            gate = null;
            System.out.println(Subject.texts());
            restore();
        }
        System.out.println(Subject.spins());
        Throwable earlier = Subject.trace();
        restore();
        System.gc();
        System.out.println(earlier.getStackTrace()[0].getMethodName() + " " + (Subject.trace().getStackTrace()[0].getLineNumber() > 0));
    }
}
