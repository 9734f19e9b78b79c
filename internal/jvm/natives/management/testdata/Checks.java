import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

class Checks extends Check {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    public static void eachPoolAndManagerHasOneBean() {
        List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
        equal(ManagementFactory.getMemoryPoolMXBeans(), pools); // beans are equal only to themselves
        List<MemoryManagerMXBean> managers = ManagementFactory.getMemoryManagerMXBeans();
        that(managers.containsAll(ManagementFactory.getGarbageCollectorMXBeans()), "a collector has two beans");
        that(!pools.isEmpty(), "no pools");
        for (MemoryPoolMXBean pool : pools)
            for (MemoryManagerMXBean manager : managers)
                equal(List.of(pool.getMemoryManagerNames()).contains(manager.getName()), List.of(manager.getMemoryPoolNames()).contains(pool.getName()));
    }

    public static void theHeapIsTheSumOfItsPools() {
        long committed = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getType() == MemoryType.HEAP) committed += pool.getUsage().getCommitted();
        equal(committed, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted());
        equal(committed, Runtime.getRuntime().totalMemory());
    }

    public static void notificationsComeInOrderOnAnotherThread() throws Exception {
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        GarbageCollectorMXBean full = collectors.get(collectors.size() - 1);
        BlockingQueue<Long> ids = new LinkedBlockingQueue<>();
        Thread self = Thread.currentThread();
        NotificationListener listener = (n, unused) ->
            ids.add(Thread.currentThread() == self ? -1 : (Long) ((CompositeData) ((CompositeData) n.getUserData()).get("gcInfo")).get("id"));
        ((NotificationEmitter) full).addNotificationListener(listener, null, null);
        long before = full.getCollectionCount();
        for (int i = 0; i < 3; i++) System.gc();
        Long id;
        do id = ids.poll(20, TimeUnit.SECONDS); while (id != null && id >= 0 && id <= before);
        equal(Arrays.asList(id, ids.poll(20, TimeUnit.SECONDS), ids.poll(20, TimeUnit.SECONDS)), List.of(before + 1, before + 2, before + 3));
        ((NotificationEmitter) full).removeNotificationListener(listener);
    }

    public static void aBlockedThreadNamesTheLockAndItsOwner() throws Exception {
        Object lock = new Object();
        Thread other;
        synchronized (lock) {
            Thread blocked = other = start(() -> { synchronized (lock) {} });
            soon(() -> blocked.getState() == Thread.State.BLOCKED, "it does not block");
            long self = Thread.currentThread().getId();
            ThreadInfo[] infos = THREADS.getThreadInfo(new long[] {blocked.getId(), self}, true, false);
            equal(infos[0].getLockOwnerId(), self);
            equal(infos[0].getLockInfo().getIdentityHashCode(), System.identityHashCode(lock));
            equal(infos[1].getLockedMonitors()[0].getLockedStackFrame().getMethodName(), "aBlockedThreadNamesTheLockAndItsOwner");
            equal(THREADS.getThreadInfo(self, 1).getStackTrace().length, 1);
        }
        other.join();
        equal(THREADS.getThreadInfo(other.getId()), null);
    }

    public static void onlyOneFinderSeesADeadlockOfSynchronizers() throws Exception {
        Lock[] locks = {new ReentrantLock(), new ReentrantLock()};
        Phaser both = new Phaser(2);
        Thread[] threads = new Thread[2];
        for (int i = 0; i < 2; i++) {
            Lock first = locks[i], second = locks[1 - i];
            threads[i] = start(() -> {
                first.lock();
                both.arriveAndAwaitAdvance();
                try {
                    second.lockInterruptibly();
                } catch (InterruptedException expected) {
                    first.unlock();
                }
            });
        }
        soon(() -> THREADS.findDeadlockedThreads() != null, "no deadlock is found");
        equal(Arrays.stream(THREADS.findDeadlockedThreads()).sorted().toArray(), new long[] {threads[0].getId(), threads[1].getId()});
        equal(THREADS.findMonitorDeadlockedThreads(), null);
        equal(THREADS.getThreadInfo(new long[] {threads[0].getId()}, false, true)[0].getLockedSynchronizers().length, 1);
        threads[0].interrupt();
        for (Thread thread : threads) thread.join();
        equal(THREADS.findDeadlockedThreads(), null);
    }

    public static void allocationIsChargedToItsThread() {
        var threads = (com.sun.management.ThreadMXBean) THREADS;
        long before = threads.getCurrentThreadAllocatedBytes();
        byte[] block = new byte[1 << 20];
        long charged = threads.getCurrentThreadAllocatedBytes() - before;
        that(charged >= block.length && charged < block.length + 10_000, charged);
        equal(threads.getThreadAllocatedBytes(Long.MAX_VALUE), -1L);
    }
}
