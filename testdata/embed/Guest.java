import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** What the tests of package tenure call. */
public class Guest {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "exit" -> System.exit(Integer.parseInt(args[1]));
            case "throw" -> throw new IllegalStateException(args[1]);
            case "spin" -> spin();
            default -> {
                Thread main = Thread.currentThread();
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook")));
                new Thread(() -> {
                    try {
                        main.join();
                        System.out.println(args[0] + " " + new BufferedReader(new InputStreamReader(System.in)).readLine());
                    } catch (Exception e) {
                        e.printStackTrace();
                    }
                }).start();
            }
        }
    }

    static int add(int a, int b) { return a + b; }
    static Object same(Object o) { return o; }
    static String typeOf(Object o) { return o.getClass().getSimpleName(); }
    static String pick(int x) { return "int"; }
    static String pick(long x) { return "long"; }
    static String pick(double x) { return "double"; }
    static String pick(String x) { return "String"; }
    static String pick(CharSequence x) { return "CharSequence"; }
    static String pick(Object x) { return "Object"; }
    static String pick(int[] x) { return "int[]"; }
    static String pick(String[] x) { return "String[]"; }
    static void print(String s) { System.out.print(s); }
    static boolean seesClassPath() { return Thread.currentThread().getContextClassLoader() == Guest.class.getClassLoader(); }

    static void fail() { throw new IllegalStateException("outer", new IOException("inner")); }
    static int recurse(int n) { return recurse(n + 1) + 1; }
    static void fillHeap() { for (List<byte[]> all = new ArrayList<>(); ; ) all.add(new byte[1 << 20]); }
    static void fillMetaspace() throws Exception {
        byte[] code = Guest.class.getResourceAsStream("Guest.class").readAllBytes();
        for (List<Object> all = new ArrayList<>(); ; ) {
            all.add(new ClassLoader() { Object c = defineClass(null, code, 0, code.length); });
        }
    }
    static void startThreads(int n) {
        for (int i = 0; i < n; i++) new Thread() { public void run() { for (;;) LockSupport.park(); } }.start();
    }

    static final Object monitor = new Object();
    static final BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    static volatile int turns;

    static void spin() { synchronized (monitor) { for (;;) turns++; } }
    static void swallow() { for (;;) try { try { spin(); } finally { turns++; } } catch (Throwable t) { turns++; } }
    static void chatter() { for (;;) System.err.println(turns); }
    static void allocate() { for (;;) turns += new byte[4 << 20].length; }
    static void sleep() throws Exception { Thread.sleep(Long.MAX_VALUE); }
    static void sleepOn() { for (;;) try { sleep(); } catch (Exception e) { turns++; } }
    static void await() throws Exception { synchronized (monitor) { monitor.wait(); } }
    static String take() throws Exception { return queue.take(); }
    static int read() throws Exception { return System.in.read(); }
    static void accept() throws Exception {
        try (ServerSocket s = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) { s.accept(); }
    }
    static void enter() throws Exception {
        Semaphore locked = new Semaphore(0), done = new Semaphore(0);
        release = done;
        new Thread(() -> { synchronized (monitor) { locked.release(); done.acquireUninterruptibly(); } }).start();
        locked.acquireUninterruptibly();
        synchronized (monitor) { turns++; }
    }
    static volatile Semaphore release = new Semaphore(0);

    /** Uses all that the methods above might have left broken. */
    static String stillWorks() throws Exception {
        release.release();
        FutureTask<String> task = new FutureTask<>(() -> {
            System.err.println();
            synchronized (monitor) { return take(); }
        });
        new Thread(task).start();
        queue.put("yes");
        return task.get();
    }

    static volatile boolean stall = true;
    static class Slow {
        static final int value;
        static {
            while (stall) turns++;
            value = 7;
        }
    }
    static int initialize() { return Slow.value; }
    static int initializeQuickly() { stall = false; return Slow.value; }

    static long churn(int n) {
        Map<Integer, int[]> recent = new HashMap<>();
        long sum = 0;
        for (int i = 0; i < n; i++) {
            recent.put(i % 50, new int[2000]);
            sum += twice(i);
        }
        return sum;
    }

    static final List<Object> leaked = new ArrayList<>();

    /** Takes one of everything that Close must give back. */
    static void leak(String path) throws Exception {
        FileChannel file = FileChannel.open(Path.of(path));
        Collections.addAll(leaked, file, file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()),
                ByteBuffer.allocateDirect(1 << 20), ByteBuffer.allocateDirect(100));
        startThreads(1);
        new Thread() { public void run() { try { read(); } catch (Exception e) { turns++; } } }.start();
        System.out.println("leaked");
    }

    static native int twice(int x);
    static native String join(String[] words, byte[] tail);
    static native void misbehave(String how) throws IOException;
    static native boolean callBack(Object keep);
    static native int mismatched(int x);
    static native void unbound();
    native String whoAmI();

    static String caught(String how) {
        try {
            synchronized (monitor) { misbehave(how); }
            return "nothing";
        } catch (Throwable t) {
            return t + " " + Thread.holdsLock(monitor);
        }
    }
    static boolean lockAndCallBack(Object keep) { synchronized (monitor) { return callBack(keep); } }
    static boolean holdsLock() { return Thread.holdsLock(monitor); }
}
