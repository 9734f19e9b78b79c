// JNA on the C library: by interface and by direct mapping, with structures, variadic calls, errno, and callbacks on C's threads.
// @flags -Xmx64m
// @maven net.java.dev.jna:jna:5.17.0
import com.sun.jna.*;
import com.sun.jna.ptr.*;
import java.util.*;

public class JnaCalls {
    @Structure.FieldOrder({"quotient", "remainder"})
    public static class Division extends Structure implements Structure.ByValue {
        public long quotient, remainder;
    }

    public interface Order extends Callback {
        int compare(Pointer a, Pointer b);
    }

    public interface Work extends Callback {
        Pointer run(Pointer argument);
    }

    public interface C extends Library {
        Division lldiv(long a, long b);
        int snprintf(byte[] line, long size, String format, Object... values);
        int chdir(String path) throws LastErrorException;
        void qsort(int[] values, long count, long size, Order order);
        int pthread_create(LongByReference thread, Pointer attributes, Work work, Pointer argument);
        int pthread_join(long thread, PointerByReference result);
    }

    static class Direct {
        static { Native.register("m"); }
        static native double ldexp(double x, int exponent);
    }

    public static void main(String[] args) throws Exception {
        C c = Native.load("c", C.class);
        Division division = c.lldiv(1L << 40, 1000);
        byte[] line = new byte[50];
        c.snprintf(line, line.length, "%s %d %.2f", "variadic", 7, 0.25);
        System.out.println(division.quotient + " " + division.remainder + " " + Native.toString(line));

        int[] values = new Random(1).ints(2000).toArray(), sorted = values.clone();
        c.qsort(values, values.length, 4, (a, b) -> Integer.compare(a.getInt(0), b.getInt(0)));
        Arrays.sort(sorted);
        System.out.println(Arrays.equals(values, sorted));

        Work work = argument -> {
            System.gc();
            return argument.share(1);
        };
        for (int i = 1; i <= 3; i++) {
            LongByReference thread = new LongByReference();
            PointerByReference result = new PointerByReference();
            c.pthread_create(thread, null, work, new Pointer(10 * i));
            c.pthread_join(thread.getValue(), result);
            System.out.println(Pointer.nativeValue(result.getValue()));
        }
        java.lang.ref.Reference.reachabilityFence(work);

        for (int i = 0; i < 3; i++) { // JNA's thread-locals call the VM as each thread ends
            Thread thread = new Thread(() -> {
                try {
                    c.chdir("absent");
                } catch (LastErrorException e) {
                    System.out.println(e.getErrorCode());
                }
            });
            thread.start();
            thread.join();
        }

        double sum = 0;
        for (int i = 0; i < 50_000; i++) sum += Direct.ldexp(i, -1);
        System.out.println(sum);
    }
}
