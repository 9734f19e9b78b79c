// Concatenations, records and lambdas behave alike however they are linked.
// @tags core
import java.io.Serializable;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class LinkedSites {
    static final List<String> calls = new ArrayList<>();

    record Noisy(String name) {
        public String toString() { calls.add("toString " + name); return name.equals("nothing") ? null : name; }
        public int hashCode() { calls.add("hashCode " + name); return 1; }
        public boolean equals(Object o) { calls.add("equals " + name); return true; }
    }
    record Three(Noisy a, Noisy b, Noisy c) {}
    record Empty() {}
    record Every(boolean z, byte b, char c, short s, int i, long j, float f, double d, String 名, List<?> l) {}
    record Holder(Object o) {}
    static class Thrower {
        public String toString() { throw new IllegalStateException(); }
        public int hashCode() { throw new IllegalStateException(); }
        public boolean equals(Object o) { throw new IllegalStateException(); }
    }
    interface Marked extends Serializable { int get(); }
    interface Widens { double apply(byte b, char c, Integer i, long j, Float f); }
    interface WithDefault {
        int ORDER = note("interface initialised");
        void run();
        default void other() {}
        private String secret() { return "secret"; }
        default Supplier<String> reveal() { return this::secret; }
    }
    static class Base { protected String name() { return "base"; } static String inherited() { return "inherited"; } }
    static class Derived extends Base {
        protected String name() { return "derived"; }
        String both() { Supplier<String> up = super::name, here = this::name, st = Derived::inherited; return up.get() + here.get() + st.get(); }
    }

    static int note(String s) { System.out.println(s); return 0; }
    static float sum(long b, float c, double i, float j, double f) { return (float) (b + c + i + j + f); }
    @SuppressWarnings("unchecked") static <T> T any(Object o) { return (T) o; }
    static Runnable constant() { return () -> {}; }
    static IntSupplier capturing(int i) { return () -> i; }

    static void frames(String label, Runnable r) {
        try {
            r.run();
        } catch (RuntimeException e) {
            List<String> names = new ArrayList<>();
            for (StackTraceElement f : e.getStackTrace()) {
                if (f.getMethodName().equals("frames")) break;
                names.add(f.getMethodName().replaceAll("\\$\\d+", ""));
            }
            System.out.println(label + ": " + e.getClass().getSimpleName() + " " + names);
        }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        String none = null, empty = "", wide = "\u4e2d\ud800", latin = "\u00e9";
        byte b = -128; short s = -1; char c = '\u00ff', big = '\u0100'; int i = Integer.MIN_VALUE; long j = Long.MIN_VALUE;
        float f = 1e10f; double d = -0.0; boolean z = true; Object nil = null;
        for (String text : new String[] {
            none + none, empty + empty, empty + none, "" + none, "" + nil, "" + b, "" + c, "" + z, "" + f, wide + empty, empty + latin, latin + wide,
            b + "|" + s + c + i + j + f + d + z + !z + nil + none, big + "" + i + latin + j + z, "\u0001" + i + "\u0002" + j + "\0", "\u4e2d" + c, i + "" + j,
            new Noisy("nothing") + "!", "!" + new Noisy("nothing") + i,
        }) {
            System.out.println(text.chars().mapToObj(x -> x < 127 && x > 31 ? "" + (char) x : "<" + x + ">").reduce("", String::concat)
                + " " + text.equals(new String(text.toCharArray())));
        }
        System.out.println((latin + empty == latin) + " " + ("" + latin == latin) + " " + ("" + z == "true"));

        calls.clear();
        Three three = new Three(new Noisy("a"), new Noisy("nothing"), new Noisy("c"));
        System.out.println(three + " " + three.hashCode() + " " + three.equals(new Three(new Noisy("x"), new Noisy("y"), new Noisy("z"))));
        System.out.println(three.equals(three) + " " + three.equals(null) + " " + three.equals("x") + " " + calls);
        System.out.println(new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty()));
        Every every = new Every(z, b, c, s, i, j, Float.NaN, d, null, List.of(1));
        System.out.println(every.toString().replaceAll("[^ -~]", "?") + " " + every.hashCode());
        System.out.println(every.equals(new Every(z, b, c, s, i, j, Float.NaN, d, null, List.of(1))) + " "
            + every.equals(new Every(z, b, c, s, i, j, Float.NaN, 0.0, null, List.of(1))) + " "
            + every.equals(new Every(z, b, c, s, i, 0, Float.NaN, d, null, List.of(1))) + " "
            + every.equals(new Every(!z, b, c, s, i, j, Float.NaN, d, null, List.of(1))));
        frames("hashCode", () -> new Holder(new Thrower()).hashCode());
        frames("equals", () -> new Holder(new Thrower()).equals(new Holder(1)));

        LongSupplier lambda = () -> j + i + latin.length();
        Class<?> type = lambda.getClass();
        System.out.println(type.getName().matches("LinkedSites\\$\\$Lambda" + (Runtime.version().feature() < 21 ? "\\$\\d+" : "") + "/0x\\p{XDigit}{16}")
            + " " + type.getModifiers() + " " + type.isHidden() + " " + type.getNestHost() + " " + type.getCanonicalName()
            + " " + (type.getProtectionDomain() == LinkedSites.class.getProtectionDomain()) + " " + (type.getModule() == LinkedSites.class.getModule()));
        for (Member[] members : new Member[][] {type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods()}) {
            System.out.println(Arrays.toString(members).replace(type.getName(), "L"));
        }
        System.out.println((constant() == constant()) + " " + (capturing(1) == capturing(1)) + " " + capturing(7).getAsInt());
        note("before");
        WithDefault withDefault = () -> {};
        System.out.println(withDefault.reveal().get() + " " + new Derived().both() + " " + ((Marked) () -> 4).get());
        Widens widens = LinkedSites::sum;
        ToLongFunction<Object> generic = LinkedSites::<Integer>any;
        Predicate<Object> truth = LinkedSites::<Boolean>any;
        ToDoubleFunction<Character> code = Character::charValue;
        Function<String, Object> boxed = String::length;
        Consumer<Long> discards = Long::longValue;
        discards.accept(1L);
        IntFunction<StringBuilder> made = StringBuilder::new;
        Function<List<?>, String> objects = List::toString;
        Supplier<List<?>> interfaceStatic = List::of;
        System.out.println(widens.apply(b, 'a', 2, 3, 4f) + " " + generic.applyAsLong(5) + " " + truth.test(true) + " " + code.applyAsDouble('a')
            + " " + boxed.apply("abc") + " " + made.apply(9).capacity() + " " + objects.apply(interfaceStatic.get()));
        frames("wrong argument", () -> ((Function) boxed).apply(1));
        frames("wrong result", () -> generic.applyAsLong("x"));
        frames("null result", () -> truth.test(null));
        try {
            boxed.apply(null);
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }
}
