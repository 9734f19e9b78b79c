import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

class Checks extends Check {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark { String value() default "none"; long size() default 1L << 40; }

    sealed interface Shape permits Point {}

    record Point(@Mark("across") int x, List<String> names) implements Shape {}

    static class Sample {
        static final String CONSTANT = "constant";
        byte first = 1;
        static long second = 2;
        Object third = "3";

        Sample() {}
        Sample(int first) { this.first = (byte) first; }

        String over(int n) { return "int"; }
        String over(long n) { return "long"; }
        static double widen(double value) { return value; }
        void raise() throws java.io.IOException { throw new java.io.IOException("raised"); }
    }

    static class Derived extends Sample {
        @Override String over(int n) { return "derived"; }
    }

    public static void eachMemberLeadsBackToItself() throws Exception {
        Map<String, Object> values = new HashMap<>();
        for (Field f : Sample.class.getDeclaredFields()) values.put(f.getName(), f.get(new Sample()));
        equal(values, Map.of("CONSTANT", "constant", "first", (byte) 1, "second", 2L, "third", "3"));
        for (Class<?> type : List.of(int.class, long.class))
            equal(Sample.class.getDeclaredMethod("over", type).invoke(new Sample(), 0), type.getName());
        equal(Sample.class.getDeclaredConstructor(int.class).newInstance(9).first, (byte) 9);
    }

    public static void namesAreInternedAndInitializersHidden() {
        for (Class<?> c : List.of(Sample.class, String.class, Class.class)) {
            List<Member> members = new ArrayList<>(List.of(c.getDeclaredMethods()));
            members.addAll(List.of(c.getDeclaredFields()));
            for (Member m : members) that(m.getName() == new String(m.getName()).intern() && !m.getName().startsWith("<"), m);
        }
    }

    public static void aCallDispatchesWidensAndWraps() throws Exception {
        Method over = Sample.class.getDeclaredMethod("over", int.class);
        equal(over.invoke(new Derived(), 'a'), "derived");
        equal(Sample.class.getDeclaredMethod("widen", double.class).invoke(null, -3L), -3.0);
        for (Object[] arguments : new Object[][] {{}, {1L}, {true}, {null}, {1, 2}})
            fails(IllegalArgumentException.class, () -> over.invoke(new Sample(), arguments));
        fails(IllegalArgumentException.class, () -> over.invoke("another class", 1));
        fails(NullPointerException.class, () -> over.invoke(null, 1));
        Method raise = Sample.class.getDeclaredMethod("raise");
        equal(fails(InvocationTargetException.class, () -> raise.invoke(new Sample())).getCause().getMessage(), "raised");
        equal(raise.getExceptionTypes(), new Class<?>[] {java.io.IOException.class});
    }

    public static void anArrayTakesOnlyWhatWidensToItsElements() {
        Object[] values = {(byte) 7, (short) 7, 7, 7L, 7f, 7d};
        Class<?>[] types = {byte.class, short.class, int.class, long.class, float.class, double.class};
        for (int to = 0; to < types.length; to++) {
            for (int from = 0; from < types.length; from++) {
                Object array = Array.newInstance(types[to], 2), value = values[from];
                if (from > to) {
                    fails(IllegalArgumentException.class, () -> Array.set(array, 1, value));
                } else {
                    Array.set(array, 1, value);
                    equal(List.of(Array.getDouble(array, 0), Array.get(array, 1)), List.of(0d, values[to]));
                }
            }
        }
    }

    public static void badArraysAreRefused() {
        fails(ArrayIndexOutOfBoundsException.class, () -> Array.get(new int[1], 1));
        fails(IllegalArgumentException.class, () -> Array.getLength("no array"));
        fails(IllegalArgumentException.class, () -> Array.set(new String[1], 0, 1));
        fails(IllegalArgumentException.class, () -> Array.newInstance(void.class, 1));
        fails(IllegalArgumentException.class, () -> Array.newInstance(int.class, new int[256]));
        fails(NegativeArraySizeException.class, () -> Array.newInstance(int.class, 1, -1));
    }

    public static void attributesReachJavaWhole() throws Exception {
        RecordComponent[] parts = Point.class.getRecordComponents();
        Mark mark = parts[0].getAnnotation(Mark.class);
        equal(List.of(mark.value(), mark.size()), List.of("across", 1L << 40));
        equal(parts[1].getGenericType().getTypeName(), "java.util.List<java.lang.String>");
        equal(Shape.class.getPermittedSubclasses(), new Class<?>[] {Point.class});
        equal(Sample.class.getDeclaredMethod("widen", double.class).getParameters()[0].getName(), "value");
    }

    public static void nestingIsTheSameFromBothSides() {
        class Local {}
        equal(Set.of(Checks.class.getDeclaredClasses()), Set.of(Mark.class, Shape.class, Point.class, Sample.class, Derived.class));
        for (Class<?> c : Checks.class.getDeclaredClasses()) equal(c.getDeclaringClass(), Checks.class);
        for (Class<?> c : Checks.class.getNestMembers()) equal(c.getNestHost(), Checks.class);
        equal(Local.class.getDeclaringClass(), null);
        equal(Local.class.getEnclosingMethod().getName(), "nestingIsTheSameFromBothSides");
    }
}
