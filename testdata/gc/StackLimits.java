// A stack that overflows inside the VM's own work leaves the VM usable, and one too large is refused.
// @flags -Xss256k -Xlog:disable
import java.lang.reflect.InvocationTargetException;

public class StackLimits {
    static class Endless { static int value = recurse(); }
    static class Late { static final int[] VALUE = {7}; }

    static int recurse() { return recurse() + 1; }

    // Each frame, from the deepest up, tries to load a class until one has the room.
    static Class<?> loadAtTheBrink() {
        try {
            return loadAtTheBrink();
        } catch (StackOverflowError e) {
            return Late.class;
        }
    }

    public static void reflect() throws Exception { StackLimits.class.getMethod("reflect").invoke(null); }

    static synchronized void locked() { synchronized (Late.class) { locked(); } }

    public static void main(String[] args) throws Exception {
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(Endless.value);
            } catch (Error e) {
                System.out.println("initializer: " + e);
            }
        }
        System.out.println("loading: " + loadAtTheBrink().getName() + " " + Late.VALUE[0]);
        try {
            reflect();
        } catch (InvocationTargetException e) {
            Throwable cause = e;
            while (cause.getCause() != null) cause = cause.getCause();
            System.out.println("reflection: " + cause);
        }
        try {
            locked();
        } catch (StackOverflowError e) {
            System.out.println("locks held: " + Thread.holdsLock(StackLimits.class) + " " + Thread.holdsLock(Late.class));
        }
        Thread huge = new Thread(null, () -> { }, "huge", Long.MAX_VALUE / 4);
        try {
            huge.start();
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage() + ", " + huge.getState());
        }
    }
}
