// Method handles of every reference kind, their failures, and call sites.
// @flags -esa
// @tags core
import static java.lang.invoke.MethodType.methodType;

import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class HandleKinds {
    interface Action { Object run() throws Throwable; }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(label + ": " + e.getClass().getName() + (e.getCause() == null ? "" : " <- " + e.getCause().getClass().getName()));
        }
    }

    interface Greeter {
        default String greet() { return "default"; }
        static String make() { return "static"; }
        private String own() { return "private"; }
        String name();
    }
    abstract static class Partial implements Greeter { protected int count = 3; static long total = 4; final String fixed = "f"; public abstract String toString(); }
    static final class Whole extends Partial { public String name() { return "whole"; } public String toString() { return "Whole"; } }
    static class Lazy { static int value = 5; static { System.out.println("Lazy initialised"); } static int get() { return value; } }
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.METHOD})
    @interface Tag { long j() default 1L << 40; float f() default 1.5f; double d() default -2; String[] s() default "x"; Class<?> c() default int[].class; }
    static @Tag(f = 3) List<@Tag(j = 2) String> tagged;
    @Tag(d = 7) static <T extends Number & Comparable<T>> T tagged(@Tag(s = {}) T t) throws java.io.IOException { return t; }

    static String describe(Tag t) { return t.j() + " " + t.f() + " " + t.d() + " " + Arrays.toString(t.s()) + " " + t.c(); }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        Whole whole = new Whole();
        for (Class<?> named : List.of(Greeter.class, Partial.class, Whole.class)) {
            for (String name : List.of("greet", "name", "toString", "own", "make", "missing")) {
                show(named.getSimpleName() + "." + name, () -> {
                    MethodHandle h = lookup.findVirtual(named, name, text);
                    return h.invoke(whole) + " " + lookup.revealDirect(h);
                });
            }
        }
        show("unreflected default", () -> lookup.unreflect(Whole.class.getMethod("greet")).invoke(whole));
        show("interface static", () -> lookup.findStatic(Greeter.class, "make", text).invoke());
        show("static of a subtype", () -> lookup.findStatic(Whole.class, "make", text));
        show("not static", () -> lookup.findStatic(Whole.class, "name", text));
        MethodHandles.Lookup inWhole = MethodHandles.privateLookupIn(Whole.class, lookup);
        show("special default", () -> inWhole.findSpecial(Partial.class, "greet", text, Whole.class).invoke(whole));
        show("special abstract", () -> inWhole.findSpecial(Partial.class, "toString", text, Whole.class).invoke(whole));
        show("null receiver", () -> lookup.findVirtual(Greeter.class, "name", text).invoke(null));
        show("wrong receiver", () -> lookup.findVirtual(Greeter.class, "name", text).invoke("x"));
        show("abstract class", () -> lookup.findConstructor(Partial.class, methodType(void.class)).invoke());
        show("no constructor", () -> lookup.findConstructor(Whole.class, methodType(void.class, int.class)));
        show("initializer", () -> lookup.findStatic(Lazy.class, "<clinit>", methodType(void.class)));
        show("array method", () -> lookup.findVirtual(int[].class, "equals", methodType(boolean.class, Object.class)).invoke(new int[2], null));
        show("of a primitive", () -> lookup.findVirtual(int.class, "toString", text));
        show("private", () -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show("private field", () -> lookup.findGetter(String.class, "value", byte[].class));
        show("inherited field", () -> lookup.revealDirect(lookup.findSetter(Whole.class, "count", int.class)));
        show("static field", () -> lookup.findStaticGetter(Whole.class, "total", long.class).invoke());
        show("field is static", () -> lookup.findGetter(Whole.class, "total", long.class));
        show("field is final", () -> lookup.findSetter(Whole.class, "fixed", String.class));
        show("field of another type", () -> lookup.findGetter(Whole.class, "count", long.class));
        show("variable", () -> lookup.unreflectVarHandle(Partial.class.getDeclaredField("total")).getAndAdd(2L) + " " + Partial.total);
        MethodHandle lazy = lookup.findStatic(Lazy.class, "get", methodType(int.class));
        System.out.println("resolved");
        show("lazy", () -> (int) lazy.invokeExact());
        show("inexact", () -> (long) lazy.invokeExact());
        show("reflective", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(lazy, (Object) new Object[0]));
        show("unreflected invoke", () -> lookup.unreflect(MethodHandle.class.getMethod("invokeExact", Object[].class)).invoke(lazy, new Object[0]));
        show("invoker", () -> lookup.findVirtual(MethodHandle.class, "invoke", methodType(long.class)).invoke(lazy));
        show("caller", () -> ((MethodHandles.Lookup) lookup.findStatic(MethodHandles.class, "lookup", methodType(MethodHandles.Lookup.class)).invoke()).lookupClass().getName().startsWith("HandleKinds"));
        show("reflective caller", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        for (CallSite site : List.of(new MutableCallSite(lazy), new VolatileCallSite(lazy))) {
            MethodHandle invoker = site.dynamicInvoker();
            int sum = 0;
            for (int i = 0; i < 300; i++) {
                sum += (int) invoker.invokeExact();
                if (i == 200) site.setTarget(MethodHandles.constant(int.class, 1000));
            }
            System.out.println(sum);
        }
        MethodHandle parse = lookup.findStatic(Long.class, "parseLong", methodType(long.class, String.class));
        show("caught", () -> MethodHandles.catchException(parse, NumberFormatException.class,
            MethodHandles.dropArguments(MethodHandles.constant(long.class, -1L), 0, Exception.class)).invoke("x"));
        show("200 arguments", () -> lookup.findStatic(Arrays.class, "hashCode", methodType(int.class, Object[].class))
            .asCollector(Object[].class, 200).invokeWithArguments(Collections.nCopies(200, "x")));
        show("as an interface", () -> MethodHandleProxies.asInterfaceInstance(java.util.function.IntSupplier.class, lazy).getAsInt());
        Greeter proxy = (Greeter) Proxy.newProxyInstance(Greeter.class.getClassLoader(), new Class<?>[] {Greeter.class},
            (self, method, arguments) -> method.isDefault() ? InvocationHandler.invokeDefault(self, method, arguments) : method.getName());
        System.out.println(proxy.greet() + " " + proxy.name() + " " + proxy);

        Method method = HandleKinds.class.getDeclaredMethod("tagged", Number.class);
        AnnotatedParameterizedType type = (AnnotatedParameterizedType) HandleKinds.class.getDeclaredField("tagged").getAnnotatedType();
        System.out.println(method.toGenericString());
        for (AnnotatedElement e : List.of(method, method.getParameters()[0], method.getAnnotatedReturnType(), type, type.getAnnotatedActualTypeArguments()[0])) {
            System.out.println(describe(e.getAnnotation(Tag.class)));
        }
    }
}
