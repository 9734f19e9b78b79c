// The VM's errors are made beforehand, and only the first two get a stack trace.
// @flags -Xmx16m
// @jdk 17
public class OomTraces {
    static Object sink;

    public static void main(String[] args) {
        for (int length : new int[] {1 << 28, Integer.MAX_VALUE, 1 << 28, Integer.MAX_VALUE}) {
            try {
                sink = new long[length];
            } catch (OutOfMemoryError e) {
                e.addSuppressed(new Error());
                System.out.println(e + " " + java.util.Arrays.toString(e.getStackTrace()) + ", suppressed " + e.getSuppressed().length);
            }
        }
    }
}
