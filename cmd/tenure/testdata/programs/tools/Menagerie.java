import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;
import javax.management.ObjectName;

/** Holds objects of every layout, prints what jmap -histo would, and dumps the heap to a file. It runs on JDK 8 too. */
public class Menagerie {
    static class Empty {}
    static class Tiny { byte a; }
    static class Wide { long a; }
    static class InTheHole extends Wide { int b; }
    static class Mixed { byte a; long b; Object c; short d; }
    static class MoreMixed extends Mixed { byte e; double f; Object g; }
    static class Tinier extends Tiny { byte b; }
    static class Tiniest extends Tinier { byte c; }
    static class Pointed { long a; Object b; }
    static class Worker extends Thread { int jobs; }
    static class Loader extends ClassLoader { boolean closed; }
    static class Lettered { char c; }

    static final List<Object> kept = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20; i++) {
            Collections.addAll(kept, new Empty(), new Tiny(), new Wide(), new InTheHole(), new Mixed(), new MoreMixed(), new Tinier(), new Tiniest(),
                new Pointed(), new Worker(), new Loader(), new Lettered(), new InternalError(), new LongAdder(), new ForkJoinPool(1),
                new Empty[i], new Tiny[i][1], new float[i], new double[i], new boolean[i * 3]);
        }
        ForkJoinPool.commonPool().submit(() -> {}).get();
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        histogram(); // so that the second finds all that it needs itself
        System.out.println(histogram());
        bean.dumpHeap(args[0], true);
    }

    static Object histogram() throws Exception {
        return ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
            new Object[] {new String[0]}, new String[] {String[].class.getName()});
    }
}
