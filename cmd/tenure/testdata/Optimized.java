import java.lang.management.*;
import java.nio.file.*;
import java.util.*;

// Methods whose optimised graphs the compiler's tests read, and a probe of the code cache.
public class Optimized {
    record Point(int x, int y) {}
    static class Counter {
        int count, step = 2;
        synchronized void add(int n) { count += n; }
    }

    static int sumArray(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i];
        return sum;
    }

    static int temporaries(int i) {
        Point[] pair = {new Point(i, 1), new Point(2, i)};
        Counter counter = new Counter();
        counter.add(pair[0].x());
        counter.add(pair[1].y());
        return counter.count;
    }

    static int sameTwice(Counter c, int a, int b) { return (a * b + c.step) ^ (a * b + c.step) >> 3; }

    static int invariant(Counter c, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum ^= c.step * n + i;
        return sum;
    }

    static int sizeOf(List<String> list) { return list.size(); }

    public static class Plugin implements Runnable {
        static int total;
        public void run() { for (int i = 0; i < 70_000; i++) total += i; }
    }

    static long codeUsed() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().equals("CodeCache")).findAny().get().getUsage().getUsed();
    }

    static void runPlugin(byte[] bytes) throws Exception {
        var loader = new ClassLoader() { Class<?> plugin = defineClass(null, bytes, 0, bytes.length); };
        ((Runnable) loader.plugin.getConstructor().newInstance()).run();
    }

    public static void main(String[] args) throws Exception {
        long total = 0;
        for (int i = 0; i < 5000; i++) {
            Counter c = new Counter();
            total += sumArray(new int[] {1, 2, i}) + temporaries(i) + sameTwice(c, i, 3) + invariant(c, 4) + sizeOf(new ArrayList<>());
        }
        System.out.println("total " + total);
        if (args.length == 0) return;
        System.out.println("writable code " + Files.readString(Path.of("/proc/self/maps")).lines().filter(l -> l.contains(" rwx") || l.contains("tenure-code") && l.contains(" rw")).count());
        byte[] plugin = Optimized.class.getResourceAsStream("Optimized$Plugin.class").readAllBytes();
        codeUsed();
        for (int i = 0; i < 200; i++) runPlugin(plugin);
        long loaded = codeUsed();
        System.gc();
        System.out.println("freed with its class " + (loaded - codeUsed() >= 200 * 100));
        System.out.println("time " + (ManagementFactory.getCompilationMXBean().getTotalCompilationTime() > 0));
    }
}
