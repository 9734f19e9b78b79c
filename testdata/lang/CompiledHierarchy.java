// Hot code relies on which classes are loaded or initialised, and stays right when that changes under it.
// @tags core
import java.util.concurrent.CountDownLatch;

public class CompiledHierarchy {
    static final int N = 120_000;

    abstract static class Animal { abstract int legs(); int eyes() { return 2; } }
    static class Dog extends Animal { int legs() { return 4; } }
    static class Puppy extends Dog { int legs() { return 3; } }
    static class Spider extends Animal { int legs() { return 8; } int eyes() { return 8; } }

    /** By name, so that the verifier does not load the class. */
    static Animal make(String name) {
        try {
            return (Animal) Class.forName("CompiledHierarchy$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static volatile Animal shared = new Dog();

    /** The subclass is loaded under this frame, and under a handler. */
    static long subclassUnderAFrame() {
        Animal a = new Dog();
        Dog[] kennel = new Dog[1];
        long sum = 0;
        for (int i = 0; i < N; i++) {
            try {
                a = next(i, a);
            } catch (IllegalStateException e) {
                a = shared;
            }
            sum += a.legs() + (a instanceof Dog ? 10 : 0);
            kennel[0] = (Dog) a;
        }
        return sum;
    }

    static Animal next(int i, Animal a) {
        if (i == N - 1000) shared = make("Puppy");
        if (i % 100 == 0) throw new IllegalStateException();
        return a;
    }

    /** Another thread loads it, while this one spins. */
    static int subclassElsewhere() throws InterruptedException {
        CountDownLatch hot = new CountDownLatch(1);
        Thread loader = new Thread(() -> {
            try { hot.await(); } catch (InterruptedException e) { return; }
            shared = make("Spider");
        });
        loader.start();
        for (int i = 0; shared.eyes() == 2; i++) if (i == N) hot.countDown();
        loader.join();
        return shared.legs();
    }

    static void put(Object[] array, Object value) { array[0] = value; }

    static String arrayStores() {
        for (int i = 0; i < N; i++) put(new Number[1], i);
        put(new String[1], "fits");
        try {
            put(new Long[1], 1);
            return "stored";
        } catch (ArrayStoreException e) {
            return e.getMessage();
        }
    }

    static long early(int i) { return Slow.count++ + Slow.twice(i) + new Slow().mine; }

    /** Its initializer makes other code hot, and lets another thread run that code. */
    static class Slow {
        static long count, sum;
        static final Thread OTHER = new Thread(new Visitor());
        final long mine = count;
        static int twice(int i) { return 2 * i; }
        static {
            for (int i = 0; i < N; i++) sum += early(i);
            OTHER.start();
            for (int i = 0; i < N; i++) sum += early(i);
            count = -1;
        }
    }

    static class Visitor implements Runnable {
        public void run() { System.out.println("the other thread waited: " + early(0)); }
    }

    static int doomed() { return Doomed.count++; }

    static class Doomed {
        static int count;
        static {
            for (int i = 0; i < N; i++) doomed();
            if (count > 0) throw new IllegalStateException("after " + count);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(subclassUnderAFrame());
        System.out.println(subclassElsewhere());
        System.out.println(arrayStores());
        Slow.OTHER.join();
        System.out.println(Slow.sum);
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(doomed());
            } catch (LinkageError e) {
                System.out.println(e.getClass().getName());
            }
        }
    }
}
