import java.lang.ref.SoftReference;

public class IdleSoft {
    static final int MB = 1 << 20;

    public static void main(String[] args) throws InterruptedException {
        SoftReference<byte[]> idle = new SoftReference<>(new byte[MB]);
        SoftReference<byte[]> busy = new SoftReference<>(new byte[MB]);
        Thread.sleep(100); // longer than a millisecond for each free megabyte
        System.gc(); // the references' clock moves only at a collection
        busy.get();
        System.gc();
        System.out.println("idle: " + (idle.refersTo(null) ? "cleared" : "kept"));
        System.out.println("just used: " + (busy.refersTo(null) ? "cleared" : "kept"));
    }
}
