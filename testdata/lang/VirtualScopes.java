// Scoped values follow a virtual thread from carrier to carrier, and a thread dump shows the parked ones with their locks.
// @jdk 25
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

public class VirtualScopes {
    static final ScopedValue<Integer> ID = ScopedValue.newInstance();

    static int look(int depth) {
        Thread.yield();
        int outer = ID.get();
        int inner = depth == 0 ? 0 : ScopedValue.where(ID, outer + 1).call(() -> look(depth - 1));
        Thread.yield();
        return inner + (ID.get() == outer ? outer : -1_000_000);
    }

    static void hold(Object held, Object awaited) {
        synchronized (held) {
            synchronized (awaited) {
                try {
                    awaited.wait();
                } catch (InterruptedException e) {
                    System.out.println("released");
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> parts = new ArrayList<>();
            for (int i = 0; i < 2000; i++) {
                int id = i;
                parts.add(threads.submit(() -> ID.isBound() ? -1 : ScopedValue.where(ID, id).call(() -> look(id % 5))));
            }
            for (Future<Integer> part : parts) sum += part.get();
        }
        System.out.println("scoped " + sum);

        Object held = new ArrayList<>(), awaited = new StringBuilder();
        Thread holder = Thread.ofVirtual().name("holder").start(() -> hold(held, awaited));
        while (holder.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread behind = Thread.ofVirtual().name("behind").start(() -> {
            synchronized (held) {
                System.out.println("entered");
            }
        });
        while (behind.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        Path file = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        for (String name : List.of("holder", "behind")) {
            for (String thread : Files.readString(file).split("\n\n")) {
                if (thread.contains('"' + name + '"')) System.out.println(thread.replaceAll("#\\d+ |@\\w+| \\d{4}-.*|\\(.*\\)|\\$main.*", ""));
            }
        }
        Files.delete(file);
        holder.interrupt();
        behind.join();
    }
}
