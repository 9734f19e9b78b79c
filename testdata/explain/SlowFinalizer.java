// The program keeps no image, so how can it run out of memory?
// Each one must wait for its finalize() call, and the one finalizer thread is slower than the loop.
// @flags -Xms32m -Xmx32m
// @log Pause Full \(Allocation Failure\) [23]\dM->[23]\dM
// @says finalizer-backlog Image
// @says out-of-memory {pixels}
// @never resurrected
// @never stale-local
// @tags core
public class SlowFinalizer {
    static class Image {
        final byte[] pixels = new byte[256 * 1024]; // site pixels

        @Override
        protected void finalize() throws InterruptedException {
            Thread.sleep(60_000); // waits for a device that does not answer
        }
    }

    static byte[] reserve = new byte[1 << 20];

    public static void main(String[] args) {
        try {
            for (int i = 0; i < 1000; i++) new Image();
            System.out.println("all images made");
        } catch (OutOfMemoryError e) {
            reserve = null;
            System.out.println("out of memory");
        }
    }
}
