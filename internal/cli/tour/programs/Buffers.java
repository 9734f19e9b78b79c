public class Buffers {
    static byte[][] buffers = new byte[12][];

    public static void main(String[] args) {
        for (int i = 0; i < buffers.length; i++) buffers[i] = new byte[1 << 20];
    }
}
