import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;

/** Each static method but warm makes one kind of access. */
public class Samples {
    static final VarHandle NUMBER, REFERENCE, NUMBERS = MethodHandles.arrayElementVarHandle(int[].class);

    static {
        try {
            NUMBER = MethodHandles.lookup().findVarHandle(Samples.class, "number", int.class);
            REFERENCE = MethodHandles.lookup().findVarHandle(Samples.class, "reference", Object.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    record Pair(Object first, Object second) {}

    int number;
    Object reference;
    Object[] array = new Object[500];
    int[] numbers = new int[500];
    volatile byte b;
    volatile char c;
    volatile long l;
    volatile double d;
    volatile Object ordered;
    static volatile int shared;

    static void plain(Samples s) { s.number += s.array.length; }
    static void volatileLoads(Samples s) { s.number = (int) (s.b + s.c + s.l + s.d + shared); s.reference = s.ordered; }
    static void volatileStores(Samples s) { s.b = 1; s.c = 0; s.l = 2; s.d = 0.5; s.d = 0; shared = 3; s.ordered = s; s.ordered = null; }
    static void unusedLoad(Samples s) { long unused = s.l; }
    static void repeatedLoad(Samples s) { s.number = shared + shared; }

    static void field(Samples s) { s.reference = s; }
    static void element(Samples s) { s.array[0] = s; }
    static void clear(Samples s) { s.reference = s.array[0] = null; }
    static void publish(Samples s) { s.reference = new Pair(s, s); }
    static void publishEarly(Samples s) { Link link = new Link(); s.reference = link; link.next = s; }
    static class Link { Object next; }

    static void getAcquire(Samples s) { s.number = (int) NUMBER.getAcquire(s); }
    static void getVolatile(Samples s) { s.number = (int) NUMBER.getVolatile(s); }
    static void set(Samples s) { NUMBER.set(s, 1); }
    static void setOpaque(Samples s) { NUMBER.setOpaque(s, 1); }
    static void setRelease(Samples s) { NUMBER.setRelease(s, 1); }
    static void setVolatile(Samples s) { NUMBER.setVolatile(s, 1); }
    static void setReference(Samples s) { REFERENCE.set(s, (Object) s); }
    static void compareAndSet(Samples s) { boolean unused = NUMBER.compareAndSet(s, 1, 2); }
    static void getAndAdd(Samples s) { int unused = (int) NUMBER.getAndAdd(s, 1); }
    static void getAndSet(Samples s) { Object unused = (Object) REFERENCE.getAndSet(s, (Object) s); }

    static void elements(Samples s) { Object[] a = s.array; for (int i = 0; i < a.length; i++) a[i] = s; }
    static void releases(Samples s) { int[] a = s.numbers; for (int i = 0; i < a.length; i++) NUMBERS.setRelease(a, i, i); }
    static void acquires(Samples s) { int[] a = s.numbers; for (int i = 0; i < a.length; i++) s.number += (int) NUMBERS.getAcquire(a, i); }

    static void acquireFence(Samples s) { VarHandle.acquireFence(); }
    static void releaseFence(Samples s) { VarHandle.releaseFence(); }
    static void loadLoadFence(Samples s) { VarHandle.loadLoadFence(); }
    static void storeStoreFence(Samples s) { VarHandle.storeStoreFence(); }
    static void fullFence(Samples s) { VarHandle.fullFence(); }

    static void warm() throws ReflectiveOperationException {
        for (Method m : Samples.class.getDeclaredMethods()) {
            for (int i = 0; i < 4 && m.getParameterCount() == 1; i++) {
                m.invoke(null, new Samples());
            }
        }
    }
}
