// C has a large array itself, so Java sees its writes at once. A thread that needs a collection meanwhile waits for the release.
// @flags -Xms32m -Xmx32m
public class JniInPlace {
    static volatile Object scratch;

    static native void fillSlowly(byte[] array);

    static native void addTwice(byte[] array, Runnable afterwards);

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("JniInPlace");
        byte[] array = new byte[100_000];
        Thread filler = new Thread(() -> fillSlowly(array));
        filler.start();
        while (array[0] == 0) Thread.sleep(1);
        for (int i = 0; i < 100_000; i++) scratch = new byte[1000];
        filler.join();
        int wrong = 0;
        for (byte b : array) wrong += b == 7 ? 0 : 1;
        System.out.println(wrong);

        // JNI_COMMIT is a release too, of a large array and of a small one.
        for (byte[] added : new byte[][] {new byte[100_000], new byte[10]}) {
            addTwice(added, () -> {
                for (int i = 0; i < 100_000; i++) scratch = new byte[1000];
            });
            System.out.println(added[0] + " " + added[1]);
        }
    }
}
