// C has a large array itself, so Java sees its writes at once. A thread that needs a collection meanwhile waits for the release.
// @flags -Xms32m -Xmx32m
public class JniInPlace {
    static volatile Object scratch;

    static native void fillSlowly(byte[] array);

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
    }
}
