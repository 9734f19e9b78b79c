public class FullCollection {
    static final int MB = 1 << 20;
    static byte[] first, second;

    public static void main(String[] args) {
        first = new byte[4 * MB];
        System.gc(); // moves it to old at age 0
        second = new byte[3 * MB];
        System.gc();
        first = null;
        System.gc(); // the second slides down into its place
    }
}
