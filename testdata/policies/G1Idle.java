// The program only sleeps, so why does the heap shrink? G1PeriodicGCInterval starts a collection when none has run for a while.
// @flags -XX:+UseG1GC -Xms8m -Xmx128m -XX:G1PeriodicGCInterval=200
// @says periodic G1PeriodicGCInterval shrank
// @never mixed
// @never evacuation-failed
// @never humongous-waste
public class G1Idle {
    static byte[][] burst;

    public static void main(String[] args) throws InterruptedException {
        burst = new byte[10][];
        for (int i = 0; i < burst.length; i++) burst[i] = new byte[(8 << 20) - 16];
        long peak = Runtime.getRuntime().totalMemory();
        burst = null;
        for (int i = 0; i < 400 && Runtime.getRuntime().totalMemory() >= peak; i++) Thread.sleep(50);
        System.out.println(Runtime.getRuntime().totalMemory() < peak);
    }
}
