// Threads allocate, lock, wait with and without a timeout, and are interrupted, while their monitors move.
// @flags -Xmx12m -Xmn1m
public class WaitersWhileMoving {
    static final int PAIRS = 4, ITEMS = 1500;
    static volatile Object sink;

    static class Mailbox {
        int[] item;

        synchronized void put(int[] next, int timeout) {
            while (item != null) await(timeout);
            item = next;
            notifyAll();
        }

        synchronized int[] take(int timeout) {
            while (item == null) await(timeout);
            int[] taken = item;
            item = null;
            notifyAll();
            return taken;
        }

        synchronized void await(int timeout) { // so that the lock is held twice
            try {
                wait(timeout);
            } catch (InterruptedException e) {
                sink = e;
            }
        }
    }

    /** Whoever holds the lock must see a waiter as WAITING, and as BLOCKED once it has notified it. */
    static int wrongStates() throws InterruptedException {
        Object lock = new Object();
        boolean[] waiting = {false};
        Thread waiter = new Thread(() -> {
            synchronized (lock) {
                for (int i = 0; i < ITEMS; i++) {
                    waiting[0] = true;
                    try { lock.wait(); } catch (InterruptedException e) { throw new AssertionError(e); }
                }
            }
        });
        waiter.start();
        int wrong = 0;
        for (int i = 0; i < ITEMS; ) {
            synchronized (lock) {
                if (!waiting[0]) continue;
                if (waiter.getState() != Thread.State.WAITING) wrong++;
                waiting[0] = false;
                lock.notify();
                if (waiter.getState() == Thread.State.RUNNABLE) wrong++;
                i++;
            }
            Thread.yield();
        }
        return wrong;
    }

    public static void main(String[] args) throws InterruptedException {
        Mailbox[] boxes = new Mailbox[ITEMS / 50];
        for (int i = 0; i < boxes.length; i++) boxes[i] = new Mailbox();
        long[] sums = new long[PAIRS];
        Thread[] threads = new Thread[2 * PAIRS];
        for (int pair = 0; pair < PAIRS; pair++) {
            int index = pair, timeout = pair % 2;
            threads[2 * pair] = new Thread(() -> {
                for (int i = 0; i < ITEMS; i++) {
                    int[] item = new int[1000];
                    item[999] = i;
                    boxes[i / 50].put(item, timeout);
                }
            });
            threads[2 * pair + 1] = new Thread(() -> {
                for (int i = 0; i < ITEMS; i++) sums[index] += boxes[i / 50].take(timeout)[999];
            });
        }
        for (Thread thread : threads) thread.start();
        for (int round = 0; round < 40; round++) {
            threads[round % threads.length].interrupt();
            if (round % 8 == 0) System.gc();
            Thread.sleep(1);
        }
        for (Thread thread : threads) thread.join();
        System.out.println("sum " + java.util.Arrays.stream(sums).sum());
        System.out.println("wrong states " + wrongStates());
    }
}
