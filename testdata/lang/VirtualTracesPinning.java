// JDK 21 can print where a pinned thread parks, and which frame holds the monitor.
// @flags -Djdk.tracePinnedThreads=short
// @jdk 21
import java.io.*;

public class VirtualTracesPinning {
    static void nap() {
        synchronized (VirtualTracesPinning.class) {
            java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
        }
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        ByteArrayOutputStream trace = new ByteArrayOutputStream();
        System.setOut(new PrintStream(trace, true));
        Thread.startVirtualThread(VirtualTracesPinning::nap).join();
        out.print(trace.toString().replaceAll("VirtualThread\\[.*(?= reason)", "thread"));
    }
}
