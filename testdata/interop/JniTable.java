// Every family of JNI's functions, in each of its forms, with the exceptions that they throw.
// @flags -Xmx64m
// @stderr ^Exception in thread "main" java.lang.IllegalStateException: described\n\tat JniTable.errors\(Native Method\)
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;

public class JniTable {
    static class Base {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
        static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj; static float sf; static double sd; static Object sl;

        Base() {}
        Base(int i, double d) { this.i = i; this.d = d; }
        boolean z(boolean v) { return !v; }
        byte b(byte v) { return (byte) (v - 1); }
        char c(char v) { return (char) (v - 1); }
        short s(short v) { return (short) (v - 1); }
        int i(int v) { return v - 1; }
        long j(long v) { return v - 1; }
        float f(float v) { return v - 1; }
        double d(double v) { return v - 1; }
        Object l(Object v) { return "base " + v; }
        void v() { System.out.println("base"); }
        static boolean sz(boolean v) { return v; }
        static byte sb(byte v) { return v; }
        static char sc(char v) { return v; }
        static short ss(short v) { return v; }
        static int si(int v) { return v; }
        static long sj(long v) { return v; }
        static float sf(float v) { return v; }
        static double sd(double v) { return v; }
        static Object sl(Object v) { return v; }
        static void sv() { System.out.println("static"); }

        public String toString() {
            return List.of(z, b, (int) c, s, i, j, f, d) + " " + l + " " + List.of(sz, sb, (int) sc, ss, si, sj, sf, sd) + " " + sl;
        }
    }

    static class Derived extends Base {
        int i(int v) { return v + 1; }
        Object l(Object v) { return "derived " + v; }
        void v() { System.out.println("derived"); }
    }

    public static class Defined {
        static { System.out.println("initialized"); }
    }

    static void show(Object o) {
        System.out.println(o != null && o.getClass().isArray() ? Arrays.deepToString(new Object[] {o}).replace('\0', '0') : o);
    }

    static String many(int a, float b, long c, double d, byte e, float f, Object g, double h, short i, float j, char k, double l,
            boolean m, float n, int o, double p, long q, float r, Object s, double t) {
        return Arrays.asList(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t).toString();
    }

    static native void members(Base derived);
    static native void arrays();
    static native void strings(String latin, String wide);
    static native void errors();
    static native void references(Object o);
    static native void reflection(Method method, Field field, ClassLoader loader, byte[] defined);
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer heap);
    static native void lock(Object o, boolean enter);
    static native void critical(int[] array);
    synchronized native boolean held();
    static native boolean truthy();
    static native byte narrow();
    static native float half(float f);
    static native int over_load(int i);
    static native int over_load(String[] s);
    static native int 堆();
    static native int registered();
    static native void register(int which);

    public static void main(String[] args) throws Exception {
        try {
            truthy();
        } catch (UnsatisfiedLinkError e) {
            show(e);
        }
        System.loadLibrary("JniTable");
        show(List.of(truthy(), narrow(), half(-3), over_load(1), over_load(args), 堆(), new JniTable().held()));
        members(new Derived());
        arrays();
        strings("héap\0", "堆\0😀");
        errors();
        references("kept");
        reflection(Base.class.getDeclaredMethod("si", int.class), Base.class.getDeclaredField("sj"), new ClassLoader() {},
                JniTable.class.getResourceAsStream("JniTable$Defined.class").readAllBytes());
        ByteBuffer direct = ByteBuffer.allocateDirect(9).put(0, (byte) 7), made = buffers(direct, ByteBuffer.allocate(1));
        show(List.of(direct.get(1), made.capacity(), made.get(2), made.isDirect()));
        Object monitor = new Object();
        synchronized (args) {
            lock(monitor, true);
        }
        show(Thread.holdsLock(monitor) + " " + Thread.holdsLock(args));
        lock(monitor, false);
        show(Thread.holdsLock(monitor));
        int[] numbers = {1, 2, 3, 4, 5};
        critical(numbers);
        show(numbers);
        for (int which = 1; which <= 3; which++) {
            register(which);
            int sum = 0;
            for (int i = 0; i < 20_000; i++) sum += registered();
            show(sum);
        }
    }
}
