public class Many {
    static byte[] scratch;

    public static void main(String[] args) {
        for (int i = 0; i <= 10_000; i++) {
            scratch = new byte[600 * 1024]; // over half of eden
            scratch = null;
        }
    }
}
