// Sizes and field offsets, of the program's classes and of the JDK's, padding included.
// @flags -Xint
// @jdk 17
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.concurrent.Callable;
import sun.misc.Unsafe;

public class ObjectSizes {
    static class Mixed { byte b; long l; int i; Object o; short s; }
    static class Wide { long l; }
    static class FillsHole extends Wide { int i; byte b; }
    static class Small { byte a; }
    static class Smaller extends Small { long l; short s; byte b; Object o; }
    static class Smallest extends Smaller { char c; boolean z; double d; float f; }
    static class Statics { static byte b; static long l; static Object o; static int i; static short s; }
    static class Worker extends Thread { byte b; long l; Object o; }
    static class Idle extends Thread {}
    static class AfterWorker extends Worker { int i; long l; byte b; }
    static class AfterIdle extends Idle { int i; }

    static final com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static Object sink;

    static long allocated(Callable<Object> work) throws Exception {
        long bytes = 0;
        for (int round = 0; round < 2; round++) { // the first loads and links
            long before = threads.getCurrentThreadAllocatedBytes();
            sink = work.call();
            bytes = threads.getCurrentThreadAllocatedBytes() - before;
        }
        return bytes;
    }

    static void measure(String what, Callable<Object> work) throws Exception {
        System.out.println(what + " " + allocated(work));
    }

    public static void main(String[] args) throws Exception {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        Unsafe unsafe = (Unsafe) theUnsafe.get(null);
        for (Class<?> c : List.of(Mixed.class, Wide.class, FillsHole.class, Smaller.class, Smallest.class, Statics.class,
                Worker.class, Idle.class, AfterWorker.class, AfterIdle.class)) {
            StringBuilder line = new StringBuilder(c.getSimpleName() + " " + allocated(() -> unsafe.allocateInstance(c)));
            for (Field f : c.getDeclaredFields()) {
                long offset = Modifier.isStatic(f.getModifiers()) ? unsafe.staticFieldOffset(f) : unsafe.objectFieldOffset(f);
                line.append(" ").append(f.getName()).append("@").append(offset);
            }
            System.out.println(line);
        }
        for (String name : ("lang.Object lang.Integer lang.Long lang.String lang.Thread lang.Throwable lang.Module lang.StackTraceElement "
                + "lang.ref.WeakReference lang.ref.SoftReference lang.reflect.Method lang.invoke.MemberName lang.invoke.MutableCallSite "
                + "net.URLClassLoader util.HashMap util.HashMap$Node util.ArrayList util.TimerThread util.concurrent.ForkJoinPool "
                + "util.concurrent.ForkJoinPool$WorkQueue util.concurrent.Exchanger$Node util.concurrent.atomic.Striped64$Cell "
                + "util.concurrent.SubmissionPublisher$BufferedSubscription").split(" ")) {
            Class<?> c = Class.forName("java." + name);
            measure(name, () -> unsafe.allocateInstance(c));
        }

        int n = 1000 + args.length;
        String text = "text".repeat(n / 100);
        int[] numbers = new int[n];
        measure("byte[0]", () -> new byte[0]);
        measure("byte[1]", () -> new byte[1]);
        measure("Object[3]", () -> new Object[3]);
        measure("long[2][3]", () -> new long[2][3]);
        measure("clone", numbers::clone);
        measure("copyOf", () -> Arrays.copyOf(args, 10));
        measure("boxing", () -> n);
        measure("capturing lambda", () -> (Runnable) () -> sink = text);
        measure("two strings joined", () -> text + text);
        measure("string and int joined", () -> text + n);
        measure("many joined", () -> "a" + n + text + 'c' + (long) n + "\u4e2d");
        measure("StringBuilder", () -> new StringBuilder().append(text).append(n).toString());
        measure("substring", () -> text.substring(3));
        measure("intern", text::intern);
        measure("getBytes", () -> text.getBytes("UTF-8"));
        measure("list", () -> { List<Integer> list = new ArrayList<>(); for (int i = 0; i < n; i++) list.add(i); return list; });
        measure("map", () -> { Map<Integer, String> map = new HashMap<>(); for (int i = 0; i < n; i++) map.put(i, text); return map; });
        measure("stream", () -> Arrays.stream(numbers).map(i -> i + n).boxed().toList());
        measure("synchronized", () -> { synchronized (text) { return text; } });
        measure("finalizable", () -> new Object() { @Override protected void finalize() { sink = null; } });
    }
}
