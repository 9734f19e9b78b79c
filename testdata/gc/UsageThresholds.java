// A usage threshold reports each crossing; a collection threshold reports each collection that ends above it.
// Peaks outlast collections, until they are reset.
// @flags -Xms60m -Xmx60m -Xmn10m
// @tags generational
import java.lang.management.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class UsageThresholds {
    static final int BLOCK = 12 << 20; // larger than eden
    static final BlockingQueue<Notification> received = new LinkedBlockingQueue<>();
    static volatile byte[] kept;

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"Eden Space", "Survivor Space", "Tenured Gen", "Metaspace", "Compressed Class Space"})
            System.out.println(name + ": " + pool(name).getType() + ", usage " + pool(name).isUsageThresholdSupported()
                    + ", collection " + pool(name).isCollectionUsageThresholdSupported());
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, x) -> received.add(n), null, null);
        MemoryPoolMXBean old = pool("Tenured Gen"), metaspace = pool("Metaspace");

        old.setUsageThreshold(BLOCK);
        for (int round = 0; round < 2; round++) {
            System.out.println("exceeded: " + old.isUsageThresholdExceeded());
            kept = new byte[BLOCK];
            System.gc();
            next(BLOCK);
            System.gc(); // still above: no new crossing
            kept = null;
            System.gc();
            while (old.isUsageThresholdExceeded()) Thread.sleep(1);
        }
        old.setUsageThreshold(0);
        System.out.println("peak " + old.getPeakUsage().getUsed() / BLOCK + ", now " + old.getUsage().getUsed() / BLOCK);
        old.resetPeakUsage();
        System.out.println("peak after a reset " + old.getPeakUsage().getUsed() / BLOCK);

        old.setCollectionUsageThreshold(BLOCK);
        kept = new byte[BLOCK];
        System.out.println("after the last collection " + old.getCollectionUsage().getUsed() / BLOCK);
        for (int round = 0; round < 2; round++) {
            System.gc();
            next(BLOCK);
        }
        old.setCollectionUsageThreshold(0);

        long limit = metaspace.getUsage().getUsed() + 50_000;
        metaspace.setUsageThreshold(limit);
        java.util.regex.Pattern.compile("\\p{IsLatin}+").matcher(java.time.Duration.ZERO + " " + new java.math.BigDecimal("1.5")).find();
        System.gc();
        next(limit);
        System.out.println("left over: " + received.size());
    }

    static void next(long threshold) throws InterruptedException {
        Notification n = received.take();
        MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) n.getUserData());
        System.out.println(n.getType() + ": " + info.getPoolName() + ", count " + info.getCount() + ", above " + (info.getUsage().getUsed() >= threshold));
    }

    static MemoryPoolMXBean pool(String name) {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().equals(name)) return pool;
        throw new AssertionError("no pool named " + name);
    }
}
