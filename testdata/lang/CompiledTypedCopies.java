// A hot copy into an array of another type stops at the first element that does not fit, whatever kind of type that is.
// @tags core
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.*;

public class CompiledTypedCopies {
    interface Event {}
    record Placed(int id) implements Event {}
    record Paid(int id) implements Event, Serializable {}
    static class D1 {}
    static class D2 extends D1 {}
    static class D3 extends D2 {}
    static class D4 extends D3 {}
    static class D5 extends D4 {}
    static class D6 extends D5 {}
    static class D7 extends D6 {}
    static class D8 extends D7 {}
    static class D9 extends D8 {}
    static class D10 extends D9 {}
    static class D11 extends D10 implements Event {}

    static final Object[] SAMPLES = {null, new Placed(1), new Paid(2), new D9(), new D10(), new D11(), "text", 3, new int[0], new Paid[0], new Event[0], new ArrayList<>()};
    static final Class<?>[] TYPES = {Event.class, Serializable.class, Comparable.class, List.class, D9.class, D10.class, int[].class, Event[].class, Object[].class};

    static int copy(Object[] from, Object[] to) {
        try {
            System.arraycopy(from, 0, to, 0, from.length);
        } catch (ArrayStoreException e) {
            return to[0] == null ? 0 : 1;
        }
        return Arrays.equals(from, to) ? 2 : -1;
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        for (Class<?> type : TYPES) {
            Object[] fitting = Arrays.stream(SAMPLES).filter(s -> s == null || type.isInstance(s)).toArray(), from = new Object[9];
            int refused = 0, copied = 0;
            for (int round = 0; round < 5000; round++) {
                for (int i = 0; i < from.length; i++) {
                    Object[] choices = random.nextInt(100) == 0 ? SAMPLES : fitting;
                    from[i] = choices[random.nextInt(choices.length)];
                }
                Object[] to = (Object[]) Array.newInstance(type, from.length + 1);
                try {
                    System.arraycopy(from, 0, to, 1, from.length);
                } catch (ArrayStoreException e) {
                    refused++;
                }
                for (int i = 0; i < from.length; i++) if (to[i + 1] != null && to[i + 1] == from[i]) copied++;
            }
            System.out.println(type.getSimpleName() + ": " + refused + " refused, " + copied + " copied");
        }
        Object[][] sources = {new Paid[] {new Paid(1), null}, new Event[] {new Paid(1), new D11()}, new D11[] {new D11(), new D11()}, new D9[] {new D10(), new D9()}, new String[] {null, "text"}, new Paid[2][0]};
        for (Object[] from : sources) {
            StringBuilder line = new StringBuilder(from.getClass().getSimpleName() + ":");
            for (Class<?> type : TYPES) {
                int copied = 0;
                for (int round = 0; round < 2000; round++) copied += copy(from, (Object[]) Array.newInstance(type, from.length));
                line.append(' ').append(copied);
            }
            System.out.println(line);
        }
    }
}
