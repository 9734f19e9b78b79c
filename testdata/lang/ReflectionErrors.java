// What reflection throws, and says, when it is misused.
// @tags core
import java.lang.reflect.*;
import java.util.*;

public class ReflectionErrors {
    interface Action { Object run() throws Throwable; }
    interface Step { void run() throws Throwable; }

    static void show(String label, Action action) {
        try {
            Object result = action.run();
            System.out.println(label + ": " + (result instanceof Object[] a ? Arrays.deepToString(a) : result));
        } catch (Throwable e) {
            System.out.println(label + ": " + e + (e.getCause() == null ? "" : " <- " + e.getCause().getClass().getName()));
        }
    }

    static void attempt(String label, Step step) { show(label, () -> { step.run(); return "done"; }); }

    // The JDK's own code words these, and differently in each version.
    static void kind(String label, Action action) {
        show(label, () -> { try { return action.run(); } catch (RuntimeException e) { return e.getClass(); } });
    }

    static String widen(long j, float f, double d, int i) { return j + " " + f + " " + d + " " + i; }
    static byte negative() { return -3; }
    private char own(String s) { return s.charAt(0); }
    static class Broken { static { if (true) throw new IllegalStateException(); } static void m() {} }
    abstract static class Partial { Partial() {} }
    protected static final class Nested {}
    sealed interface Shape permits Dot {}
    record Dot(int x, List<String> names) implements Shape {}

    public static void main(String[] args) throws Exception {
        int[] ints = {1, -2};
        String[] strings = {"a"};
        show("length of null", () -> Array.getLength(null));
        show("length of a string", () -> Array.getLength("x"));
        show("get past the end", () -> Array.get(ints, 2));
        show("get before the start", () -> Array.getInt(ints, -1));
        show("int as float", () -> Array.getFloat(ints, 1));
        show("int as short", () -> Array.getShort(ints, 1));
        show("char as long", () -> Array.getLong(new char[] {'\uffff'}, 0));
        show("byte as char", () -> Array.getChar(new byte[1], 0));
        show("boolean as int", () -> Array.getInt(new boolean[1], 0));
        show("long as float", () -> (long) Array.getFloat(new long[] {(1L << 60) + (1L << 36) + 1}, 0));
        show("string as int", () -> Array.getInt(strings, 0));
        show("fresh box", () -> Array.get(ints, 0) == Integer.valueOf(1));
        attempt("set null int", () -> Array.set(ints, 0, null));
        attempt("set null int past the end", () -> Array.set(ints, 5, null));
        attempt("set long in ints", () -> Array.set(ints, 0, 1L));
        attempt("set string in ints", () -> Array.set(ints, 0, "x"));
        attempt("set int in strings", () -> Array.set(strings, 0, 1));
        attempt("setInt in strings", () -> Array.setInt(strings, 0, 1));
        show("set byte in doubles", () -> { double[] d = {0}; Array.setByte(d, 0, (byte) -7); return d[0]; });
        show("void array", () -> Array.newInstance(void.class, 1));
        show("negative array", () -> Array.newInstance(void.class, -1));
        show("array of null", () -> Array.newInstance(null, 1));
        show("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        show("256 dimensions", () -> Array.newInstance(int.class, new int[256]));
        show("255 dimensions more", () -> Array.newInstance(int[].class, new int[255]));
        show("inner negative", () -> Array.newInstance(int.class, 0, -4));
        show("grid", () -> Array.newInstance(long[].class, 2, 1));

        ClassLoader app = ReflectionErrors.class.getClassLoader();
        for (String name : new String[] {"", "int", "a.b", "a/b", "[V", "[I", "[[La.b;", "[Ljava.lang.String", "Ljava.lang.String;", "a..b", "a;", "[", ".a", "a."}) {
            show("boot '" + name + "'", () -> Class.forName(name, false, null));
            show("app '" + name + "'", () -> Class.forName(name, false, app));
        }

        Class<?> self = ReflectionErrors.class;
        Method widen = self.getDeclaredMethod("widen", long.class, float.class, double.class, int.class);
        Method own = self.getDeclaredMethod("own", String.class);
        for (int i = 0; i < 40; i++) widen.invoke(null, i, i, i, i);
        show("widened", () -> widen.invoke(null, 'a', 3L, 1.5f, (byte) -1));
        kind("narrowed", () -> own.invoke(new ReflectionErrors(), 1));
        kind("too few", () -> own.invoke(new ReflectionErrors()));
        kind("no receiver", () -> own.invoke(null, "x"));
        kind("wrong receiver", () -> own.invoke("x", "x"));
        show("target throws", () -> own.invoke(new ReflectionErrors(), ""));
        show("byte result", () -> self.getDeclaredMethod("negative").invoke(null));
        show("initializer throws", () -> Broken.class.getDeclaredMethod("m").invoke(null));
        show("abstract", () -> Partial.class.getDeclaredConstructor().newInstance());
        show("clone of Object", () -> Object.class.getDeclaredMethod("clone").invoke(ints));

        Object local = new Object() {};
        for (Class<?> c : new Class<?>[] {void.class, int[].class, Nested.class, Nested[][].class, Shape.class, Dot.class, local.getClass()}) {
            System.out.println(c.getName() + " " + c.getModifiers() + " " + c.getSuperclass() + " " + Arrays.toString(c.getInterfaces())
                + " " + c.getDeclaringClass() + " " + c.getEnclosingMethod() + " '" + c.getSimpleName() + "' " + c.getNestHost().getName()
                + " " + Arrays.toString(c.getPermittedSubclasses()) + " " + Arrays.toString(c.getRecordComponents())
                + " " + c.getDeclaredFields().length + " " + c.getDeclaredConstructors().length + " " + c.getSigners()
                + " " + (c.getProtectionDomain() == self.getProtectionDomain()) + " " + c.desiredAssertionStatus());
        }
        show("record field", () -> { Field x = Dot.class.getDeclaredField("x"); x.setAccessible(true); x.set(new Dot(1, null), 2); return x; });
        show("parameters", () -> Dot.class.getDeclaredConstructors()[0].getParameters());
    }
}
