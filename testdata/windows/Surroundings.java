import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.security.SecureRandom;
import java.util.*;
import java.util.concurrent.Semaphore;
import sun.misc.Signal;

/** What Windows says of itself: properties, the environment, clocks, signals and the machine's figures. */
public class Surroundings {
    public static void main(String[] args) throws Exception {
        for (String key : List.of("file.separator", "path.separator", "os.arch", "os.version", "sun.cpu.isalist", "user.variant", "sun.os.patch.level")) {
            System.out.println(key + "=" + System.getProperty(key));
        }
        System.out.println(System.getProperty("os.name").startsWith("Windows ") + " " + System.lineSeparator().equals("\r\n"));
        System.out.println(System.getProperty("java.io.tmpdir").endsWith("\\") + " " + new File(System.getProperty("user.home")).isDirectory());
        System.out.println(System.getProperty("user.name").equals(System.getenv("USERNAME")) + " " + System.getenv("sYsTeMrOoT").equals(System.getenv("SystemRoot")));
        System.out.println(System.mapLibraryName("zip") + " " + System.getProperty("sun.boot.library.path").endsWith("\\bin"));
        System.out.println(java.time.ZoneId.getAvailableZoneIds().contains(TimeZone.getDefault().getID()));

        long shortest = Long.MAX_VALUE, step = Long.MAX_VALUE;
        for (int i = 0; i < 20; i++) {
            long start = System.nanoTime(), next;
            while ((next = System.nanoTime()) == start) {}
            step = Math.min(step, next - start);
            while (System.nanoTime() - start < i * 700_000L) {} // to begin at any point between two ticks
            start = System.nanoTime();
            Thread.sleep(5);
            shortest = Math.min(shortest, System.nanoTime() - start);
        }
        System.out.println("fine clock " + (step < 100_000) + ", whole sleeps " + (shortest >= 4_000_000));

        var caught = new Semaphore(0);
        for (String name : List.of("INT", "TERM", "BREAK", "HUP")) {
            try {
                Signal signal = new Signal(name);
                Signal.handle(signal, s -> caught.release());
                Signal.raise(signal);
                caught.acquire();
                System.out.println(signal + " " + signal.getNumber());
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }

        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getSystemLoadAverage() + " " + (system.getTotalMemorySize() > system.getFreeMemorySize()) + " " + (system.getProcessCpuTime() > 0)
            + " " + (system.getTotalSwapSpaceSize() >= system.getFreeSwapSpaceSize()) + " " + (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() >= 0));
        for (SecureRandom random : List.of(new SecureRandom(), SecureRandom.getInstanceStrong())) {
            random.setSeed(1);
            System.out.println(random.getAlgorithm() + " " + (random.nextLong() != random.nextLong()) + " " + !Arrays.equals(random.generateSeed(16), new byte[16]));
        }
    }
}
