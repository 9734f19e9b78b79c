// Handles of the primitives that method handles are built from, which only the JDK's own lookup can make.
// @flags --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
// @tags core
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;

public class HandlePrimitives {
    interface Named { String name(int n); }

    static class Parent implements Named {
        public String name(int n) { return "parent " + n; }

        static String sum(int a, int b, int c, int d) { return "sum " + (a + b + c + d); }
    }

    static class Child extends Parent {
        @Override
        public String name(int n) { return "child " + n; }
    }

    static MethodHandles.Lookup trusted;

    static void call(String primitive, MethodHandle target, Object... arguments) throws Throwable {
        Class<?> memberName = Class.forName("java.lang.invoke.MemberName");
        Object member = trusted.findVirtual(MethodHandle.class, "internalMemberName", MethodType.methodType(memberName)).invoke(target);
        MethodHandle linker = trusted.findStatic(MethodHandle.class, primitive, target.type().erase().appendParameterTypes(memberName));
        MethodHandle bound = MethodHandles.insertArguments(linker, arguments.length, member);
        System.out.println(primitive + ": " + bound.invokeWithArguments(arguments)); // once: HotSpot can hang when this is hot
    }

    /** Once it is moved to the JDK's package and calls invokeBasic, it passes a float for an int. No value is promised, only the call. */
    public static class Mismatch implements Runnable {
        static final MethodHandle TARGET;
        static int calls, bits;

        static {
            try {
                TARGET = MethodHandles.publicLookup().findStatic(Mismatch.class, "target", MethodType.methodType(void.class, int.class));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        public static void target(int n) { calls++; bits = n & 1023; }

        static void call(float f) throws Throwable { TARGET.invokeExact(f); }

        public void run() {
            try {
                for (int i = 0; i < 3000; i++) call(i);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            System.out.println(calls);
        }
    }

    static void mismatch() throws Throwable {
        String file = new String(HandlePrimitives.class.getResourceAsStream("HandlePrimitives$Mismatch.class").readAllBytes(), "ISO-8859-1");
        byte[] moved = file.replace("HandlePrimitives$", "java/lang/invoke/").replace("invokeExact", "invokeBasic").getBytes("ISO-8859-1");
        MethodType type = MethodType.methodType(Class.class, ClassLoader.class, String.class, byte[].class, int.class, int.class, ProtectionDomain.class, String.class);
        Class<?> defined = (Class<?>) trusted.findStatic(ClassLoader.class, "defineClass1", type).invoke(null, null, moved, 0, moved.length, null, null);
        ((Runnable) defined.getConstructor().newInstance()).run();
    }

    public static void main(String[] args) throws Throwable {
        Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        field.setAccessible(true);
        trusted = (MethodHandles.Lookup) field.get(null);
        MethodType name = MethodType.methodType(String.class, int.class);
        call("linkToStatic", trusted.findStatic(Parent.class, "sum", name.appendParameterTypes(int.class, int.class, int.class)), 1, 2, 3, 4);
        call("linkToSpecial", trusted.findSpecial(Parent.class, "name", name, Parent.class), new Child(), 5);
        call("linkToVirtual", trusted.findVirtual(Parent.class, "name", name), new Child(), 6);
        call("linkToInterface", trusted.findVirtual(Named.class, "name", name), new Child(), 7);
        mismatch();
    }
}
