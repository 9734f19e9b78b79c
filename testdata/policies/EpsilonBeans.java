// Epsilon's pool and its collector have one name, and are two beans.
// @flags -XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC -Xms32m -Xmx32m -XX:+AlwaysPreTouch
// @jdk 17
import java.lang.management.*;

public class EpsilonBeans {
    public static void main(String[] args) {
        System.gc();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans())
            System.out.println(collector.getName() + " " + collector.getCollectionCount());
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getType() == MemoryType.HEAP) System.out.println(pool.getName() + " " + pool.getUsage().getMax());
    }
}
