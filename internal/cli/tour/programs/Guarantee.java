public class Guarantee {
    static final int MB = 1 << 20;
    static byte[] report, scratch;

    // Eden has 20M and old 25M.
    public static void main(String[] args) {
        report = new byte[15 * MB];
        scratch = new byte[14 * MB]; // a young collection promotes the report
        report = scratch = null;
        scratch = new byte[14 * MB]; // old's 10M could not take that much again
    }
}
