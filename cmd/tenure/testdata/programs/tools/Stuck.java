import java.lang.management.ManagementFactory;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Stands still in a known state, for the tools to look at. Each line of input makes some garbage. */
public class Stuck {
    static final class Node {
        int number;
        Node next;
        byte[] payload = new byte[100];
    }

    static final class Left {}
    static final class Right {}
    static final class Bell {}
    static final class Garbage {}

    static final class Slow {
        @SuppressWarnings("deprecation")
        @Override protected void finalize() throws InterruptedException {
            finalizing.countDown();
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    static final CountDownLatch finalizing = new CountDownLatch(1);
    static Node head;
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 1000; i++) {
            Node node = new Node();
            node.number = i;
            node.next = head;
            head = node;
        }
        Object left = new Left(), right = new Right(), bell = new Bell();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        Thread one = start("one", () -> {
            synchronized (left) {
                meet(both);
                lock.lock();
            }
        });
        Thread two = start("二", () -> {
            lock.lock();
            meet(both);
            synchronized (left) {}
        });
        Thread waiter = start("waiter", () -> {
            synchronized (right) {
                synchronized (bell) {
                    bell.wait();
                }
            }
        });
        while (!lock.hasQueuedThread(one) || one.getState() != Thread.State.WAITING
                || two.getState() != Thread.State.BLOCKED || waiter.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        for (int i = 0; i < 4; i++) new Slow();
        System.gc();
        finalizing.await();
        System.out.println("ready");
        while (System.in.read() >= 0) {
            for (int i = 0; i < 100_000; i++) sink = new byte[100];
            for (int i = 0; i < 7; i++) sink = new Garbage();
            sink = null;
            for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) System.out.print(collector.getCollectionCount() + " ");
            System.out.println("collections");
        }
    }

    interface Work { void run() throws InterruptedException; }

    static void meet(CountDownLatch both) throws InterruptedException {
        both.countDown();
        both.await();
    }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
