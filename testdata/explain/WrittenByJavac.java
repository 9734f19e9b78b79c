// Which line allocates, when the method is one that the compiler wrote?
// The one that calls it. A lambda's body is the program's own, and keeps its line.
// @flags -Xms64m -Xmx64m -Xint
// @says {text} byte[]
// @says {body} long[]
// @never {record}
// @never {call} long[]
// @tags core
import java.util.function.IntFunction;

public class WrittenByJavac {
    record Point(int x, int y) {} // site record

    public static void main(String[] args) {
        Point point = new Point(3, 4);
        IntFunction<long[]> row = n -> new long[n]; // site body
        long length = 0;
        for (int i = 0; i < 10_000; i++) {
            length += point.toString().length(); // site text
            length += row.apply(8).length; // site call
        }
        System.out.println(length);
    }
}
