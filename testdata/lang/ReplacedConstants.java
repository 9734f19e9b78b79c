// What compiled code takes for constant may yet be replaced. It may then go on with the old object or the new, but not mix them up.
// @flags --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class ReplacedConstants {
    static final int ROUNDS = 30_000;

    static class Holder {
        static final int[] NUMBERS = {1, 2, 3};
        static final Object TEXT = new StringBuilder("old");
    }

    static String describe() { return Holder.NUMBERS.length + " " + Holder.NUMBERS[Holder.NUMBERS.length - 1] + ", " + Holder.TEXT.toString(); }

    /** As libraries for tests do, to put in a mock. */
    static void finalStatics() throws Exception {
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
        for (int i = 0; i < ROUNDS; i++) describe();
        for (Map.Entry<String, Object> e : Map.<String, Object>of("NUMBERS", new int[] {9}, "TEXT", 42).entrySet()) {
            Field field = Holder.class.getDeclaredField(e.getKey());
            unsafe.putObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), e.getValue());
        }
        String now = describe();
        System.out.println("final statics: " + (now.matches("(3 3|1 9), (old|42)") ? "whole" : now));
    }

    static class OtherHolder { static final Object TEXT = new StringBuilder("old"); }

    static String otherText() { return OtherHolder.TEXT.toString(); }

    static void trustedSetter() throws Throwable {
        Field trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        trusted.setAccessible(true);
        for (int i = 0; i < ROUNDS; i++) otherText();
        ((MethodHandles.Lookup) trusted.get(null)).findStaticSetter(OtherHolder.class, "TEXT", Object.class).invoke((Object) 42);
        System.out.println("a trusted setter: " + (otherText().matches("old|42") ? "whole" : otherText()));
    }

    static final MethodHandle AS_LIST;

    static {
        try {
            AS_LIST = MethodHandles.lookup().findStatic(Arrays.class, "asList", MethodType.methodType(List.class, Object[].class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static MethodHandle collecting(MethodType type) { return AS_LIST.asType(type); }

    /** A handle of variable arity remembers its last collector. */
    static void collectors() throws Throwable {
        MethodType[] types = new MethodType[6];
        Arrays.setAll(types, i -> MethodType.genericMethodType(2 + i / 2).changeParameterType(0, i % 2 == 0 ? String.class : CharSequence.class));
        int elements = 0;
        for (int i = 0; i < 4 * ROUNDS; i++) {
            MethodType type = types[i / 50 % 3 * 2 + i % 2];
            MethodHandle handle = collecting(type);
            if (i % 10 == 0) elements += ((List<?>) handle.invokeWithArguments(Collections.nCopies(type.parameterCount(), "x"))).size();
        }
        System.out.println("collectors: " + elements);
    }

    static final MethodType TYPE = MethodType.methodType(long.class, ReplacedConstants.class);

    static MethodHandle invoker() { return MethodHandles.exactInvoker(TYPE); }

    /** Does what a thread does that has lost a race to fill a lazy field, and wakes up late. */
    static void lateTwin() throws Exception {
        for (int i = 0; i < ROUNDS; i++) invoker();
        Field invokers = MethodType.class.getDeclaredField("invokers");
        Constructor<?> empty = invokers.getType().getDeclaredConstructor(MethodType.class);
        AccessibleObject.setAccessible(new AccessibleObject[] {invokers, empty}, true);
        invokers.set(TYPE, empty.newInstance(TYPE));
        System.out.println("a late twin: " + invoker());
    }

    public static void main(String[] args) throws Throwable {
        finalStatics();
        trustedSetter();
        collectors();
        lateTwin();
    }
}
