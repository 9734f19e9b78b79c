import java.util.ArrayList;
import java.util.List;

public class Leak {
    static final List<byte[]> history = new ArrayList<>();

    public static void main(String[] args) {
        try {
            while (true) {
                history.add(new byte[100 * 1024]);
            }
        } catch (OutOfMemoryError e) {
            history.remove(0); // room to print in
            System.out.println(e);
        }
    }
}
