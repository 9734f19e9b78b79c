// Two threads load the two halves of a cycle of superclasses, through loaders that make them meet halfway.
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

public class LoadingRaces {
    public static class Egg extends Hen {}
    public static class Hen extends Sky {} // becomes: extends Egg
    public static class Sky {}

    static final String EGG = "LoadingRaces$Egg", HEN = "LoadingRaces$Hen";

    // The first thread to ask for Hen is held up, while it defines Egg.
    static abstract class Meeting extends ClassLoader {
        static { registerAsParallelCapable(); }

        final CountDownLatch halfway = new CountDownLatch(1);

        abstract void holdUp() throws InterruptedException;

        void arrive() {}

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.equals(EGG) && !name.equals(HEN)) return super.loadClass(name, resolve);
            try (InputStream in = LoadingRaces.class.getResourceAsStream(name + ".class")) {
                if (name.equals(HEN) && halfway.getCount() > 0) {
                    halfway.countDown();
                    holdUp();
                }
                synchronized (getClassLoadingLock(name)) {
                    if (name.equals(HEN)) arrive();
                    String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                    byte[] bytes = text.replace("$Sky", "$Egg").getBytes(StandardCharsets.ISO_8859_1);
                    return defineClass(name, bytes, 0, bytes.length);
                }
            } catch (IOException | InterruptedException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    // Only the VM can wake it.
    static class Serial extends Meeting {
        @Override
        void holdUp() throws InterruptedException { wait(); }
    }

    // Each thread comes to hold the lock that the other wants.
    static class Parallel extends Meeting {
        static { registerAsParallelCapable(); }

        final CountDownLatch crossed = new CountDownLatch(1);

        @Override
        void holdUp() throws InterruptedException { crossed.await(); }

        @Override
        void arrive() { crossed.countDown(); }
    }

    static String load(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader).getName();
        } catch (Throwable e) {
            return e.getClass().getName();
        }
    }

    static void race(Meeting loader) throws Exception {
        FutureTask<String> first = new FutureTask<>(() -> load(EGG, loader));
        new Thread(first).start();
        loader.halfway.await();
        System.out.println(loader.getClass().getSimpleName() + ": " + load(HEN, loader) + ", " + first.get());
    }

    public static void main(String[] args) throws Exception {
        race(new Serial());
        race(new Parallel());
        System.out.println("asks itself: " + load("Any", new ClassLoader() {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException { return Class.forName(name, false, this); }
        }));
    }
}
