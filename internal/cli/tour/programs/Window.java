import java.util.ArrayDeque;

public class Window {
    public static void main(String[] args) {
        ArrayDeque<byte[]> recent = new ArrayDeque<>();
        int kept = Integer.parseInt(args[0]);
        for (int i = 0; i < 150_000; i++) {
            recent.add(new byte[1000]);
            if (recent.size() > kept) recent.remove();
        }
    }
}
