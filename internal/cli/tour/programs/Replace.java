import java.util.Random;

public class Replace {
    static byte[][] entries = new byte[15_000][];

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int i = 0; i < 100_000; i++) entries[random.nextInt(entries.length)] = new byte[1000];
    }
}
