// The classes behind linked sites die with their loader, and racing threads link a site once.
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.*;
import java.util.function.Supplier;

public class LinkedLifetimes {
    public static class Guest implements Supplier<Object> {
        record Pair(int number, String text) {}

        public Object get() {
            int n = 3;
            return (Supplier<String>) () -> "sum " + n + new Pair(n, "b") + new Pair(1, "").hashCode();
        }
    }

    static class Loader extends ClassLoader {
        Loader() { super(null); }

        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (var in = LinkedLifetimes.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static Supplier<?> lambda;

    static WeakReference<Loader> load() throws Exception {
        Loader loader = new Loader();
        lambda = (Supplier<?>) ((Supplier<?>) loader.loadClass("LinkedLifetimes$Guest").getConstructor().newInstance()).get();
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        WeakReference<Loader> loader = load();
        System.gc();
        System.out.println(lambda.get());
        System.out.println("gone while its lambda lives: " + loader.refersTo(null));
        lambda = null;
        System.gc();
        System.out.println("gone afterwards: " + loader.refersTo(null));

        Thread[] threads = new Thread[8];
        Phaser start = new Phaser(threads.length);
        Set<Runnable> seen = ConcurrentHashMap.newKeySet();
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> { start.arriveAndAwaitAdvance(); seen.add(() -> {}); });
            threads[i].start();
        }
        for (Thread t : threads) t.join();
        System.out.println("instances: " + seen.size());
    }
}
