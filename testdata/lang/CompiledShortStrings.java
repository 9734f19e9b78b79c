// Hot code compares and copies a few bytes as it does many: at every length and offset, and out of range.
// @tags core
import java.util.Arrays;

public class CompiledShortStrings {
    static final String TEXT = "The quick brown fox jumps over the lazy dog";

    static byte[] copy(byte[] from, int start, int length, int room) {
        byte[] to = new byte[room];
        System.arraycopy(from, start, to, 0, length);
        return to;
    }

    static int constants(String s) {
        return ("".equals(s) ? 1 : 0) + ("T".equals(s) ? 2 : 0) + (s.equals("The quic") ? 4 : 0) + ("The quick".equals(s) ? 8 : 0)
                + ("The quick brown ".equals(s) ? 16 : 0) + ("The quick brown f".equals(s) ? 32 : 0);
    }

    public static void main(String[] args) {
        byte[] bytes = TEXT.getBytes();
        long equal = 0, copied = 0, order = 0;
        for (int round = 0; round < 200; round++) {
            for (int length = 0; length <= 20; length++) {
                String s = TEXT.substring(0, length);
                equal = equal * 31 + constants(s) + (s.equals(TEXT.substring(0, length)) ? 1 : 0);
                for (int i = 0; i < length; i++) {
                    String other = s.substring(0, i) + "#\0\377".charAt(round % 3) + s.substring(i + 1);
                    if (s.equals(other) || constants(other) != 0) System.out.println(s + " is " + other);
                    String shorter = other.substring(0, (i + round) % (length + 1));
                    order = order * 31 + s.compareTo(other) + 3 * other.compareTo(shorter) + 7 * shorter.compareTo(s);
                    copied = copied * 31 + Arrays.hashCode(copy(bytes, i * 23 / length, length, length + round % 11));
                }
            }
        }
        System.out.println(equal + " " + copied + " " + order);
        for (int[] bad : new int[][] {{-1, 4, 4}, {40, 4, 4}, {0, 5, 4}, {0, -1, 4}, {Integer.MAX_VALUE, 4, 4}, {Integer.MAX_VALUE - 4, 4, 4}}) {
            try {
                System.out.println(copy(bytes, bad[0], bad[1], bad[2]).length);
            } catch (IndexOutOfBoundsException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
