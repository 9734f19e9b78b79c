// Threads that C attaches, C's thread-locals, pauses while threads are in C, shared critical arrays, and deep recursion through C.
// @flags -Xmx64m
import java.util.*;
import java.util.concurrent.*;

public class JniThreads {
    static final Set<String> seen = new ConcurrentSkipListSet<>();
    static final List<Thread> attached = new CopyOnWriteArrayList<>();
    static final Object monitor = new Object();

    static native int attachSome(ThreadGroup group, Object monitor);
    static native int countHere();
    static native int destroyed();
    static native int lengthOf(String text);
    static native int detachHere();
    static native void fill(byte[] array, int part, int parts);
    static native int filling();
    static native void finishFilling();
    static native void recurse();
    static native void print();

    static int greet(int round) {
        Thread self = Thread.currentThread();
        if (round == 0) {
            attached.add(self);
            seen.add(self.getName().replaceAll("\\d+", "N") + " " + self.isDaemon() + " " + self.getThreadGroup().getName() + " " + new Throwable().getStackTrace().length);
        }
        return new byte[100_000].length + countHere();
    }

    static void again() {
        recurse();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniThreads");
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> seen.add("uncaught " + e.getMessage() + " " + lengthOf(e.getMessage())));
        System.out.println(attachSome(new ThreadGroup("C"), monitor));
        seen.forEach(System.out::println);
        synchronized (monitor) {
            System.out.println(attached.size() + " " + attached.stream().anyMatch(Thread::isAlive) + " " + detachHere());
        }

        byte[] shared = new byte[10_003];
        int[] counts = new int[3];
        Thread[] threads = new Thread[counts.length];
        for (int i = 0; i < threads.length; i++) {
            int part = i;
            threads[i] = new Thread(() -> {
                for (int round = 0; round < 20; round++) {
                    counts[part] = countHere();
                    java.util.concurrent.locks.LockSupport.parkNanos(100_000);
                }
                fill(shared, part, threads.length);
            });
        }
        int before = destroyed();
        for (Thread thread : threads) thread.start();
        while (filling() < threads.length) Thread.sleep(1);
        System.gc();
        finishFilling();
        for (Thread thread : threads) thread.join();
        int wrong = 0;
        for (int i = 0; i < shared.length; i++) wrong += shared[i] == 1 + i % threads.length ? 0 : 1;
        while (destroyed() < before + threads.length) Thread.sleep(1);
        System.out.println(Arrays.toString(counts) + " " + wrong);

        try {
            again();
        } catch (StackOverflowError e) {
            System.out.println("overflow");
        }
        print();
    }
}
