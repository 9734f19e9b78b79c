// A loop in C that never deletes its local references keeps all that it has been given until it returns.
// @flags -Xms32m -Xmx32m
// @says out-of-memory {row} JNI local {drain} DeleteLocalRef
public class JniLocalLeak {
    static native void drain();

    static byte[] nextRow() {
        return new byte[50_000]; // site row
    }

    public static void main(String[] args) {
        System.loadLibrary("JniLocalLeak");
        try {
            drain(); // site drain
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
    }
}
