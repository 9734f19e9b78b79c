// A thread that only makes calls is stopped between them, when its arguments are in no local yet.
// @flags -Xmx8m -Xmn1m
public class RootsAtEntry {
    static volatile boolean done;
    static volatile int[] latest = {42};
    static int wrong;

    static void descend(int[] box, int depth) {
        if (box[0] != 42) wrong++;
        if (depth == 0 || done) return;
        descend(latest, depth - 1);
        descend(box, depth - 1);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread caller = new Thread(() -> descend(latest, 100));
        caller.start();
        for (int i = 0; i < 400_000; i++) {
            int[] box = new int[16];
            box[0] = 42;
            latest = box;
        }
        done = true;
        caller.join();
        System.out.println("wrong " + wrong);
    }
}
