public class DynamicAge {
    static final int KB = 1024, MB = 1 << 20;
    static byte[] first, second, third, scratch;

    public static void main(String[] args) {
        work();
        first = new byte[750 * KB]; // each is well under half of a survivor space
        work();
        second = new byte[750 * KB];
        work();
        third = new byte[750 * KB];
        work(); // together they pass it, and the threshold drops
        work(); // only now is the first promoted
    }

    /** Takes more than half of eden, so each call after the first starts one young collection. */
    static void work() {
        scratch = new byte[9 * MB];
        scratch = null;
    }
}
