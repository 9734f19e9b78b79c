public class NoRoom {
    static final int MB = 1 << 20;
    static byte[] large, medium, small;

    // Eden has 16M, a survivor space 2M, and old 28M.
    public static void main(String[] args) {
        large = new byte[18 * MB]; // born in old, which keeps 10M free
        medium = new byte[12 * MB]; // can go nowhere from eden
        small = new byte[6 * MB];
    }
}
