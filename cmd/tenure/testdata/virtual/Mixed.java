import java.util.concurrent.locks.LockSupport;

/** One virtual thread is parked, and one stays on its carrier. */
public class Mixed {
    static volatile boolean spinning;

    static void rest() {
        while (true) LockSupport.park();
    }

    static void spin() {
        while (true) spinning = true;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread resting = Thread.ofVirtual().name("resting").start(Mixed::rest);
        while (resting.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread.ofVirtual().name("spinning").start(Mixed::spin);
        while (!spinning) Thread.sleep(1);
        System.out.println("ready");
        resting.join();
    }
}
