// @flags -Xms8m -Xmx256m -XX:-ShrinkHeapInSteps -XX:MinHeapFreeRatio=30
// @jdk 17 21
// @tags generational
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.util.*;

/** The flags that a program may change while it runs: their origins, their checks, and that they take effect. */
public class ManageableFlags {
    static final HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    static byte[] kept;

    static void show(String name) {
        VMOption option = bean.getVMOption(name);
        System.out.println(name + "=" + option.getValue() + " " + option.getOrigin() + (option.isWriteable() ? " writeable" : ""));
    }

    static void set(String name, String value) {
        try {
            bean.setVMOption(name, value);
            show(name);
        } catch (IllegalArgumentException e) {
            System.out.println(name + " " + value + ": " + e.getMessage());
        }
    }

    static long heapAt(int leastFree, int mostFree) {
        bean.setVMOption("MinHeapFreeRatio", "0");
        bean.setVMOption("MaxHeapFreeRatio", "" + mostFree);
        bean.setVMOption("MinHeapFreeRatio", "" + leastFree);
        System.gc();
        return Runtime.getRuntime().totalMemory() >> 20;
    }

    static String nullMessage() {
        try {
            return "" + kept.length;
        } catch (NullPointerException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) {
        TreeSet<String> names = new TreeSet<>();
        for (VMOption option : bean.getDiagnosticOptions()) {
            if (!option.getName().startsWith("G1")) names.add(option.getName());
        }
        System.out.println(names);
        for (String name : "MinHeapFreeRatio MaxHeapFreeRatio MaxHeapSize MaxNewSize SoftMaxHeapSize HeapDumpPath MaxRAMPercentage".split(" ")) show(name);

        for (String value : "31 71 101 -1 ten 1.5".split(" ")) set("MinHeapFreeRatio", value);
        set("MaxHeapFreeRatio", "30");
        set("SoftMaxHeapSize", "268435457");
        set("SoftMaxHeapSize", "1048576");
        set("HeapDumpGzipLevel", "10");
        set("HeapDumpGzipLevel", "-1");
        set("PrintConcurrentLocks", "TRUE");
        set("PrintConcurrentLocks", "1");
        set("HeapDumpPath", "1.5");
        set("NewRatio", "3");
        set("Nonsense", "3");

        System.out.println(nullMessage());
        set("ShowCodeDetailsInExceptionMessages", "false");
        System.out.println(nullMessage());

        kept = new byte[20 << 20];
        System.out.println("grows: " + (heapAt(80, 90) > 100) + ", shrinks: " + (heapAt(5, 10) < 50));
    }
}
