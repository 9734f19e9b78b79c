// Without compact strings every String is UTF-16, whoever makes it, and takes two bytes a character.
// @flags -XX:-CompactStrings
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

public class WideStrings {
    static final com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static Object sink;

    record Pair(String name, int count) {}

    static String join(String text, char c, int i, long l, boolean z) {
        return "<" + text + c + i + l + z + ">";
    }

    static String pair(String a, String b) {
        return a + b;
    }

    static long allocated(Runnable work) {
        long bytes = 0;
        for (int round = 0; round < 2; round++) { // the first loads and links
            long before = threads.getCurrentThreadAllocatedBytes();
            work.run();
            bytes = threads.getCurrentThreadAllocatedBytes() - before;
        }
        return bytes;
    }

    static void same(String made, String literal) {
        boolean same = made.equals(literal) && made.hashCode() == literal.hashCode() && made.compareTo(literal) == 0 && made.intern() == literal;
        if (!same) throw new AssertionError(made + " is not " + literal);
    }

    public static void main(String[] args) {
        char[] letters = "x".repeat(1000).toCharArray();
        String thousand = new String(letters);
        System.out.println("from chars " + allocated(() -> sink = new String(letters)));
        System.out.println("joined " + allocated(() -> sink = pair(thousand, thousand)));

        int found = 0;
        for (int i = 0; i < 20_000; i++) { // so that these are compiled too
            same(join("é", 'c', -7, 8, true), "<éc-78true>");
            same(join(null, '世', 0, 0, false), "<null世00false>");
            same(pair("", ""), "");
            same(pair("", "a"), "a");
            same(pair(null, ""), "null");
            same(new String(new byte[] {'a', 'b'}, StandardCharsets.UTF_8), "ab");
            same(new StringBuilder().append(12).append('z').toString(), "12z");
            found += thousand.indexOf('x', 3) + "needle".indexOf("dl");
        }
        System.out.println(found);
        same(WideStrings.class.getName(), "WideStrings");
        same(new Throwable().getStackTrace()[0].getMethodName(), "main");
        same(Thread.currentThread().getName(), "main");
        same(System.getProperty("file.separator"), "/");
        same(Objects.toString(new Pair("p", 1)), "Pair[name=p, count=1]");
    }
}
