public class Escape {
    record Point(int x, int y) {}

    static Point last;

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 1_000_000; i++) {
            total += measure(i) + remember(i);
        }
        System.out.println("total " + total);
    }

    static int measure(int i) {
        return length(new Point(i, 1)); // an argument, but of a call that is inlined
    }

    static int remember(int i) {
        last = new Point(i, 2); // escapes into a static field
        return length(last);
    }

    static int length(Point p) {
        return p.x() + p.y();
    }
}
