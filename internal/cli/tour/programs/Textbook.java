public class Textbook {
    static final int MB = 1 << 20;
    static byte[] first, second, third, fourth;

    public static void main(String[] args) {
        first = new byte[2 * MB];
        second = new byte[2 * MB];
        third = new byte[2 * MB];
        fourth = new byte[4 * MB];
    }
}
