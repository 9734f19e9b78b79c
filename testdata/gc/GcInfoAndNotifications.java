// A collector's bean describes its last collection, and tells its listeners of each one, in order.
// @flags -Xms60m -Xmx60m -Xmn20m
// @tags generational
import com.sun.management.*;
import java.lang.management.ManagementFactory;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class GcInfoAndNotifications {
    static final int BLOCK = 6 << 20;
    static volatile byte[] kept, garbage;

    public static void main(String[] args) throws Exception {
        GarbageCollectorMXBean minor = collector("Copy"), full = collector("MarkSweepCompact");
        System.out.println("before any: " + full.getLastGcInfo());
        BlockingQueue<Notification> received = new LinkedBlockingQueue<>();
        NotificationListener listener = (n, handback) -> {
            System.out.println("on " + Thread.currentThread().getName() + ", daemon " + Thread.currentThread().isDaemon() + ", " + handback);
            received.add(n);
        };
        System.gc();
        long minors = minor.getCollectionCount(), start = System.currentTimeMillis();
        ((NotificationEmitter) minor).addNotificationListener(listener, null, "minor");
        ((NotificationEmitter) full).addNotificationListener(listener, null, "full");

        kept = new byte[BLOCK];
        System.gc();
        describe(received.take(), full, start);
        kept = null;
        while (minor.getCollectionCount() == minors) garbage = new byte[BLOCK];
        garbage = null;
        describe(received.take(), minor, start);

        ((NotificationEmitter) full).removeNotificationListener(listener);
        System.gc();
        while (minor.getCollectionCount() == minors + 1) garbage = new byte[BLOCK];
        System.out.println("next, without the full one's listener: " + received.take().getMessage());
    }

    static void describe(Notification n, GarbageCollectorMXBean bean, long start) {
        var about = GarbageCollectionNotificationInfo.from((CompositeData) n.getUserData());
        System.out.println(n.getType() + " from " + n.getSource());
        System.out.println(about.getGcName() + ", " + about.getGcAction() + ", " + about.getGcCause());
        GcInfo info = about.getGcInfo(), last = bean.getLastGcInfo();
        System.out.println("numbered by the count: " + (info.getId() == bean.getCollectionCount() && last.getId() == info.getId()));
        System.out.println("times in order: " + (0 < info.getStartTime() && info.getStartTime() <= info.getEndTime()
                && info.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime() && n.getTimeStamp() >= start));
        System.out.println("has threads: " + ((Integer) last.get("GcThreadCount") > 0));
        System.out.println("has metaspace: " + (info.getMemoryUsageAfterGc().get("Metaspace").getUsed() > 0));
        for (String pool : new String[] {"Eden Space", "Survivor Space", "Tenured Gen"})
            System.out.println("  " + pool + ": " + info.getMemoryUsageBeforeGc().get(pool).getUsed() / BLOCK + " -> "
                    + info.getMemoryUsageAfterGc().get(pool).getUsed() / BLOCK + " blocks of "
                    + info.getMemoryUsageAfterGc().get(pool).getCommitted() + " bytes");
    }

    static GarbageCollectorMXBean collector(String name) {
        for (var bean : ManagementFactory.getGarbageCollectorMXBeans())
            if (bean.getName().equals(name)) return (GarbageCollectorMXBean) bean;
        throw new AssertionError("no collector named " + name);
    }
}
