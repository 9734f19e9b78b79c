// @tags core
import java.io.Serializable;
import java.util.*;

/** Questions to Class objects, and fused multiplication, in compiled code. */
public class HotClassQueries {
    protected interface Inner { }
    private static final class Deep extends java.nio.channels.AsynchronousCloseException implements Inner { }
    static class D1 extends java.nio.channels.ClosedByInterruptException { }
    static class D2 extends D1 { }
    static class D3 extends D2 { }
    static final Runnable LAMBDA = () -> { };
    static final Class<?>[] TYPES = {
        Object.class, int.class, void.class, long.class, String.class, Number.class, Integer.class, Inner.class, Deep.class, List.class,
        Collection.class, ArrayList.class, Serializable.class, Cloneable.class, int[].class, Object[].class, String[][].class, Inner[].class,
        Deep[].class, Exception.class, D1.class, D2.class, D3.class, Thread.State.class, LAMBDA.getClass(),
        java.lang.reflect.Array.newInstance(LAMBDA.getClass(), 0).getClass(),
    };
    static final Object[] VALUES = {"", 1, new Deep(), new D3(), new ArrayList<>(), new int[0], new Deep[0], new String[0][], LAMBDA, null};

    static int describe(Class<?> c) {
        Class<?> parent = c.getSuperclass();
        return (c.isArray() ? 1 : 0) + (c.isPrimitive() ? 2 : 0) + (c.isInterface() ? 4 : 0) + (c.isHidden() ? 8 : 0)
                + (c.getModifiers() << 4) + (parent == null ? 0 : parent.getName().hashCode());
    }
    static int constants() {
        return describe(Object.class) + 3 * describe(Inner.class) + 5 * describe(int[].class) + 7 * describe(int.class) + 11 * describe(Deep.class)
                + (Inner.class.isAssignableFrom(Deep.class) ? 1 : 0) + (Object.class.isAssignableFrom(int.class) ? 2 : 0);
    }

    public static void main(String[] args) {
        long described = 0, assignable = 0, instances = 0, fused = 0;
        for (int round = 0; round < 150; round++) {
            for (Class<?> c : TYPES) {
                described = described * 31 + describe(c) + constants();
                for (Class<?> d : TYPES) assignable = assignable * 3 + (c.isAssignableFrom(d) ? 1 : 0);
                for (Object value : VALUES) instances = instances * 3 + (c.isInstance(value) ? 1 : 0);
            }
            try { TYPES[round % 5].isAssignableFrom(null); } catch (NullPointerException e) { assignable++; }
            for (int i = 0; i < 20; i++) fused = fused * 31 + fuse(round * 0.1 + i);
        }
        System.out.println(described + " " + assignable + " " + instances + " " + fused);
    }

    static long fuse(double x) {
        float y = (float) x;
        return Double.doubleToLongBits(Math.fma(x, x + 1, -(x * (x + 1)))) + Float.floatToIntBits(Math.fma(y, 0.3f, -(y * 0.3f)));
    }
}
