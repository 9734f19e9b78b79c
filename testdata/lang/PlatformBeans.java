// The runtime, class loading, system and diagnostic beans, directly and through the platform's server.
// @flags -Xmx64m -XX:SurvivorRatio=6 -Dcolour=green
import com.sun.management.*;
import java.io.FileOutputStream;
import java.lang.management.ManagementFactory;
import java.util.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class PlatformBeans {
    static class Unloaded {}

    public static void main(String[] args) throws Exception {
        var runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println("arguments: " + runtime.getInputArguments().containsAll(List.of("-Xmx64m", "-XX:SurvivorRatio=6", "-Dcolour=green")));
        System.out.println("uptime: " + (Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 5000));
        System.out.println("name: " + runtime.getName().startsWith(runtime.getPid() + "@"));

        var classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        new Unloaded();
        System.out.println("classes: " + (classes.getTotalLoadedClassCount() > loaded) + ", verbose " + classes.isVerbose());
        var memory = ManagementFactory.getMemoryMXBean();
        memory.setVerbose(true);
        boolean verbose = memory.isVerbose();
        memory.setVerbose(false);
        System.out.println("verbose: " + verbose + ", then " + memory.isVerbose());

        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println("memory: " + (system.getFreeMemorySize() <= system.getTotalMemorySize() && system.getTotalMemorySize() > 64 << 20
                && system.getCommittedVirtualMemorySize() > 64 << 20 && system.getFreeSwapSpaceSize() <= system.getTotalSwapSpaceSize()));
        System.out.println("processors: " + (system.getAvailableProcessors() == Runtime.getRuntime().availableProcessors()
                && system.getProcessCpuTime() > 0 && system.getCpuLoad() <= 1 && system.getProcessCpuLoad() <= 1));
        long open = system.getOpenFileDescriptorCount();
        for (int i = 0; i < 20; i++) new FileOutputStream("open" + i);
        System.out.println("descriptors: " + (system.getOpenFileDescriptorCount() - open > 10 && open < system.getMaxFileDescriptorCount()));

        var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxHeapSize", "SurvivorRatio", "NewRatio", "MaxRAMPercentage", "UseTLAB", "NoSuchFlag")) {
            try {
                VMOption option = diagnostic.getVMOption(name);
                System.out.println(name + " = " + option.getValue() + ", " + option.getOrigin());
                diagnostic.setVMOption(name, option.getValue());
            } catch (IllegalArgumentException e) {
                System.out.println("  " + e.getMessage());
            }
        }

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        var heap = (CompositeData) server.getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage");
        System.out.println("max: " + heap.get("max").equals(Runtime.getRuntime().maxMemory()));
        server.invoke(new ObjectName("java.lang:type=Memory"), "gc", null, null);
        for (ObjectName name : new TreeSet<>(server.queryNames(new ObjectName("java.lang:type=GarbageCollector,*"), null)))
            System.out.println(name + " " + Arrays.toString((String[]) server.getAttribute(name, "MemoryPoolNames")));
        // A monitoring agent reads everything. Only a declared lack of support may stop it.
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
    }
}
