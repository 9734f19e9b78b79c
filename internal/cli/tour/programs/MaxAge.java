public class MaxAge {
    static final int MB = 1 << 20;
    static byte[] elder, scratch;

    public static void main(String[] args) {
        elder = new byte[MB];
        for (int i = 0; i < 17; i++) {
            work();
        }
    }

    /** Takes more than half of eden, so each call after the first starts one young collection. */
    static void work() {
        scratch = new byte[9 * MB];
        scratch = null;
    }
}
