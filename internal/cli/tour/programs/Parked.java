import java.util.concurrent.locks.LockSupport;

public class Parked {
    static void serve() {
        byte[] buffer = new byte[100 * 1024];
        LockSupport.park(); // nobody ever unparks it
        System.out.println(buffer.length);
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 300; i++) {
            Thread session = Thread.startVirtualThread(Parked::serve);
            while (session.getState() != Thread.State.WAITING) Thread.yield();
            if (i % 30 == 0) System.gc();
        }
        System.out.println("300 threads are parked");
    }
}
