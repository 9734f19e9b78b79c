// The thread bean finds cycles of monitors and locks, and says who holds what in which frame.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.locks.*;

public class Deadlocks {
    static final ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    static volatile boolean go;
    static volatile int ready;

    static class Left {
        synchronized void enter(long wide, Object other) { cross(new int[0], other); }
    }

    static void cross(Object outer, Object other) {
        synchronized (outer) {
            synchronized (outer) {
                meet();
                synchronized (other) { throw new AssertionError(); }
            }
        }
    }

    static void meet() {
        synchronized (Deadlocks.class) { ready++; }
        while (!go) Thread.yield();
    }

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        for (ThreadInfo info; (info = bean.getThreadInfo(thread.getId())).getThreadState() != state || info.getLockName() == null; ) Thread.sleep(1);
    }

    static Set<String> names(long[] ids) {
        Set<String> names = new TreeSet<>();
        for (ThreadInfo info : bean.getThreadInfo(ids)) names.add(info.getThreadName());
        return names;
    }

    public static void main(String[] args) throws Exception {
        System.out.println("at first: " + bean.findDeadlockedThreads() + " " + bean.findMonitorDeadlockedThreads());
        int live = bean.getThreadCount(), daemons = bean.getDaemonThreadCount();
        Left left = new Left();
        Object right = new StringBuilder(), mixed = new ArrayList<>(), signal = new Object();
        Lock lock = new ReentrantLock(), idle = new ReentrantReadWriteLock().writeLock();
        Thread a = start("a", () -> left.enter(0, right)), b = start("b", () -> cross(right, left));
        Thread c = start("c", () -> { lock.lock(); idle.lock(); cross(new long[0], mixed); });
        Thread d = start("d", () -> { synchronized (mixed) { meet(); lock.lock(); } });
        Thread e = start("e", () -> {
            synchronized (signal) {
                try { signal.wait(); } catch (InterruptedException stop) { }
            }
        });
        while (ready < 4) Thread.sleep(1);
        go = true;
        for (Thread blocked : List.of(a, b, c)) await(blocked, Thread.State.BLOCKED);
        for (Thread waiting : List.of(d, e)) await(waiting, Thread.State.WAITING);
        System.gc();

        System.out.println("new threads: " + (bean.getThreadCount() - live) + ", daemons: " + (bean.getDaemonThreadCount() - daemons));
        System.out.println("monitors: " + names(bean.findMonitorDeadlockedThreads()));
        System.out.println("with locks: " + names(bean.findDeadlockedThreads()));
        for (ThreadInfo info : bean.getThreadInfo(new long[] {a.getId(), b.getId(), c.getId(), d.getId(), e.getId()}, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName());
            for (MonitorInfo m : info.getLockedMonitors())
                System.out.println("  holds " + m.getClassName() + " at line " + m.getLockedStackFrame().getLineNumber());
            Arrays.stream(info.getLockedSynchronizers()).map(s -> "  owns " + s.getClassName()).sorted().forEach(System.out::println);
        }
        ThreadInfo waiter = bean.getThreadInfo(e.getId(), 1);
        System.out.println("frames " + waiter.getStackTrace().length + ", waits " + waiter.getWaitedCount() + ", time " + waiter.getWaitedTime()
                + ", identity " + (waiter.getLockInfo().getIdentityHashCode() == System.identityHashCode(signal)));
        System.out.println("has blocked: " + (bean.getThreadInfo(a.getId()).getBlockedCount() > 0));

        bean.setThreadContentionMonitoringEnabled(true);
        long self = Thread.currentThread().getId(), waits = bean.getThreadInfo(self).getWaitedCount();
        Thread.sleep(20);
        ThreadInfo main = bean.getThreadInfo(self);
        System.out.println("slept " + (main.getWaitedCount() - waits) + " time, long enough: " + (main.getWaitedTime() >= 19));
        e.interrupt();
        e.join();
        System.out.println("ended: " + bean.getThreadInfo(e.getId()));
        System.out.println("dumped: " + Arrays.stream(bean.dumpAllThreads(true, true)).filter(i -> i.getThreadName().length() == 1).count());
    }
}
