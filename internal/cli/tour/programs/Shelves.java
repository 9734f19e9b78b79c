public class Shelves {
    static final int KB = 1024;
    static final byte[][] kept = new byte[12][];
    static byte[] scratch, wide;

    public static void main(String[] args) {
        for (int i = 0; i < kept.length; i++) {
            kept[i] = new byte[400 * KB];
            scratch = new byte[800 * KB];
            scratch = null;
        }
        try {
            wide = new byte[6144 * KB];
            System.out.println("An array of 6 MB fits.");
        } catch (OutOfMemoryError e) {
            System.out.println("An array of 6 MB does not fit.");
        }
    }
}
