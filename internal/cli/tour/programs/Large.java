public class Large {
    static final int MB = 1 << 20;
    static byte[] small, medium, large;

    public static void main(String[] args) {
        small = new byte[MB];
        medium = new byte[6 * MB];
        large = new byte[12 * MB];
    }
}
