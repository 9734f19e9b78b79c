public class Overflow {
    static final int MB = 1 << 20;
    static final byte[][] batch = new byte[5][];
    static byte[] scratch;

    public static void main(String[] args) {
        for (int i = 0; i < batch.length; i++) {
            batch[i] = new byte[MB]; // a survivor space of 4M has room for three
        }
        work();
        work();
    }

    /** Takes more than half of eden, so each call after the first starts one young collection. */
    static void work() {
        scratch = new byte[9 * MB];
        scratch = null;
    }
}
