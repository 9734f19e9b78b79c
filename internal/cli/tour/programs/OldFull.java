public class OldFull {
    static final int MB = 1 << 20;
    static byte[] image;

    public static void main(String[] args) {
        for (int i = 0; i < 5; i++) {
            image = new byte[5 * MB]; // born in old, which holds four
        }
    }
}
