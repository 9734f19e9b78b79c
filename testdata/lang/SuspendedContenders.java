// A suspended thread that is next in line for a monitor does not hold up those behind it.
// @jdk 17
@SuppressWarnings("removal")
public class SuspendedContenders {
    static final Object lock = new Object();

    static Thread contender(String name) {
        Thread thread = new Thread(() -> {
            synchronized (lock) {
                System.out.println(name + " has the lock");
            }
        });
        for (thread.start(); thread.getState() != Thread.State.BLOCKED; ) Thread.yield();
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread first, second;
        synchronized (lock) {
            first = contender("the first");
            second = contender("the second");
            first.suspend();
        }
        second.join();
        System.out.println("still suspended: " + first.isAlive());
        first.resume();
        first.join();
    }
}
