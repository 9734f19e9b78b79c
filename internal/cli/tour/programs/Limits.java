import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class Limits {
    static final long PETABYTE = 1L << 50;
    static Object result;

    public static void main(String[] args) throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);

        attempt(() -> result = new byte[Integer.MAX_VALUE]);
        attempt(() -> result = "ab".repeat(Integer.MAX_VALUE));
        attempt(() -> new Thread(null, () -> {}, "deep", PETABYTE).start());
        attempt(() -> unsafe.allocateMemory(PETABYTE));
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("It worked.");
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
