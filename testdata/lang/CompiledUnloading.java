// Compiled code that has inlined a class does not mistake a later class for it, even if the first was
// already unreachable when the code was entered.
// @flags -Xmx16m -XX:+IgnoreUnrecognizedVMOptions -XX:Collector=concurrent
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;

public class CompiledUnloading {
    public static class One implements IntSupplier {
        public int getAsInt() { return 1; }
    }

    public static class Two implements IntSupplier {
        public int getAsInt() { return 2; }
    }

    public static class Caller implements IntSupplier {
        public int getAsInt() {
            IntSupplier receiver = receiver();
            return receiver == null ? 0 : receiver.getAsInt();
        }
    }

    static IntSupplier first;
    static WeakReference<Class<?>> firstClass;
    static byte[] one, two, garbage;

    static byte[] bytesOf(String name) throws Exception {
        try (var in = CompiledUnloading.class.getResourceAsStream("CompiledUnloading$" + name + ".class")) {
            return in.readAllBytes();
        }
    }

    static IntSupplier define(byte[] bytes) {
        try {
            return (IntSupplier) MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void litter() {
        for (int i = 0; i < 16; i++) garbage = new byte[2048];
    }

    static IntSupplier receiver() {
        if (first != null) return first;
        litter();
        return firstClass.refersTo(null) ? define(two) : null;
    }

    public static void main(String[] args) throws Exception {
        one = bytesOf("One");
        two = bytesOf("Two");
        byte[] callerBytes = bytesOf("Caller");
        firstClass = new WeakReference<>(null);
        receiver();
        IntSupplier[] callers = new IntSupplier[12];
        int mistaken = 0;
        for (int round = 0; round < callers.length; round++) {
            IntSupplier caller = callers[round] = define(callerBytes);
            System.gc();
            first = define(one);
            firstClass = new WeakReference<>(first.getClass());
            for (int i = 0; i < 2000; i++) caller.getAsInt();
            first = null;
            int answer = 0;
            for (int i = 1; answer == 0; i++) {
                if (i % 1000 == 0) System.gc();
                litter();
                answer = caller.getAsInt();
            }
            if (answer != 2) mistaken++;
        }
        System.out.println("mistaken: " + mistaken);
    }
}
