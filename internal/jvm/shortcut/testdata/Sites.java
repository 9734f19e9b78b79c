import java.lang.invoke.MethodHandles;
import java.util.function.*;

/** Runs the classes that the test assembles, and holds what their sites refer to. */
public class Sites {
    public sealed interface Closed permits Only { Object get(); }
    public abstract static non-sealed class Only implements Closed {}

    public static int length(String s) { return s.length(); }
    public static long twice(long j) { return 2 * j; }
    public static Object same(Object o) { return o; }
    public static void nothing() {}
    private static String secret() { return "secret"; }

    public static long aLong(MethodHandles.Lookup lookup, String name, Class<?> type, Object seed) { return ((Number) seed).longValue() << 40; }
    public static byte aByte(MethodHandles.Lookup lookup, String name, Class<?> type) { return -2; }
    public static Object aNull(MethodHandles.Lookup lookup, String name, Class<?> type) { return null; }
    public static Object fails(MethodHandles.Lookup lookup, String name, Class<?> type) { throw new IllegalStateException(); }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static String outcome(String className) {
        try {
            Object result = Class.forName(className).getMethod("run").invoke(null);
            if (result instanceof Supplier s) result = s.get();
            if (result instanceof Function f) result = f.apply("text");
            if (result instanceof IntToLongFunction f) result = f.applyAsLong(-3);
            return String.valueOf(result);
        } catch (Throwable e) {
            StringBuilder chain = new StringBuilder();
            for (; e != null; e = e.getCause()) chain.append(e.getClass().getSimpleName()).append(' ');
            return chain.toString();
        }
    }

    public static void main(String[] classNames) {
        for (String name : classNames) System.out.println(outcome(name));
    }
}
