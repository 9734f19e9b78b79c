// Frozen frames keep their values, handlers, code and classes, and show in stack traces without the carrier's.
// @flags -Xmx96m -Xmn4m
// @jdk 21 25
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

public class VirtualFrames {
    static volatile Object sink;

    static double mix(int depth, long wide, float narrow, String text) {
        double[] mine = {depth};
        try {
            if (depth == 0) {
                Thread.yield();
                if (wide % 5 == 0) throw new IllegalStateException(text);
                return narrow;
            }
            sink = new byte[200];
            return mix(depth - 1, wide * 3 + 1, narrow + 0.5f, text) + mine[0] + (wide >>> 40) + text.length();
        } catch (IllegalStateException e) {
            if (depth < 3) throw e;
            Thread.yield();
            return mine[0] + e.getMessage().length();
        }
    }

    static int overflow(int depth) {
        try {
            return overflow(depth + 1);
        } catch (StackOverflowError e) {
            return depth;
        }
    }

    static int dive(int depth) {
        if (depth > 0) return dive(depth - 1) + 1;
        LockSupport.parkNanos(1_000_000);
        return 0;
    }

    interface Shape { int size(); }

    static int measure(Shape shape, CountDownLatch gate) throws InterruptedException {
        int before = shape.size();
        gate.await();
        return before + shape.size();
    }

    public static class Guest implements Runnable {
        public void run() {
            Thread.startVirtualThread(Guest::rest).setName("guest");
        }

        static void rest() {
            @SuppressWarnings("unchecked")
            BlockingQueue<Object> mail = (BlockingQueue<Object>) System.getProperties().get("mail");
            mail.add(Thread.currentThread());
            while (!Thread.interrupted()) LockSupport.park();
            mail.add("the guest went on");
        }
    }

    static WeakReference<ClassLoader> invite() throws Exception {
        var loader = new ClassLoader(null) {
            Class<?> guest() throws IOException {
                byte[] bytes = VirtualFrames.class.getResourceAsStream("VirtualFrames$Guest.class").readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        };
        ((Runnable) loader.guest().getConstructor().newInstance()).run();
        return new WeakReference<>(loader);
    }

    static void host() throws Exception {
        BlockingQueue<Object> mail = new LinkedBlockingQueue<>();
        System.getProperties().put("mail", mail);
        WeakReference<ClassLoader> loader = invite();
        Thread guest = (Thread) mail.take();
        while (guest.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.gc();
        System.out.println("loaded while parked " + (loader.get() != null));
        guest.interrupt();
        System.out.println(mail.take());
        guest.join();
        guest = null;
        for (int i = 0; i < 100 && !loader.refersTo(null); i++) {
            Thread.sleep(10);
            System.gc();
        }
        System.out.println("unloaded afterwards " + loader.refersTo(null));
    }

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(f -> f.getMethodName().replaceAll("lambda.*", "lambda")).distinct().toList();
    }

    static volatile boolean spinning, enough;

    public static void main(String[] args) throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Double>> sums = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                int id = i;
                sums.add(threads.submit(() -> {
                    double sum = 0;
                    Thread self = Thread.currentThread();
                    for (int n = 0; n < 300; n++) {
                        sum += mix(3 + (id + n) % 9, (long) n << 38 | id, n, "t" + id);
                        if (Thread.currentThread() != self) throw new AssertionError();
                    }
                    return sum;
                }));
            }
            double sum = 0;
            for (Future<Double> part : sums) sum += part.get();
            System.out.println("values " + sum);
            System.out.println("deep " + threads.submit(() -> overflow(0) > 1000 ? dive(1000) : -1).get());

            // Their code is thrown away and swept while they are parked in it.
            CountDownLatch open = new CountDownLatch(0), gate = new CountDownLatch(1);
            Shape one = () -> 1, two = () -> 2, three = () -> 3;
            for (int i = 0; i < 20_000; i++) measure(one, open);
            Future<Integer> parked = threads.submit(() -> measure(one, gate));
            Thread.sleep(50);
            for (int i = 0; i < 20_000; i++) {
                measure(i % 2 == 0 ? two : three, open);
                if (i % 5000 == 4999) System.gc();
            }
            gate.countDown();
            System.out.println("old code " + parked.get());
        }
        host();

        Thread tracer = Thread.startVirtualThread(() -> {
            Thread.yield();
            System.out.println("thrown " + names(new Throwable().getStackTrace()));
            System.out.println("walked " + StackWalker.getInstance().walk(s -> s.count()));
            for (spinning = true; !enough; ) ;
            while (!Thread.interrupted()) LockSupport.park();
        });
        while (!spinning) Thread.sleep(1);
        System.out.println("mounted " + names(tracer.getStackTrace()));
        enough = true;
        while (tracer.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println("parked " + names(tracer.getStackTrace()));
        tracer.interrupt();
        tracer.join();
    }
}
