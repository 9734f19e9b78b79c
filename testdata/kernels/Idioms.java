import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.IntSupplier;
import java.util.zip.GZIPOutputStream;

/** Small pieces of application code, each of which leans on one thing in the compiler or the natives. */
public class Idioms {
    static final int[] INTS = new Random(1).ints(10_000, 0, 1_000_000).toArray();
    static final String[] WORDS = Arrays.stream(INTS).mapToObj(i -> Integer.toString(i % 3000 * 7919, 36)).toArray(String[]::new);
    static final String TEXT = String.join(" ", WORDS);

    // Records

    record Vec(double x, double y) {
        Vec plus(Vec other) { return new Vec(x + other.x, y + other.y); }
    }
    public static long accumulatedVectors() {
        Vec sum = new Vec(0, 0);
        for (int i : INTS) sum = sum.plus(new Vec(i, 0.5));
        return (long) (sum.x + sum.y);
    }

    sealed interface Expr {}
    record Num(int value) implements Expr {}
    record Sum(Expr a, Expr b) implements Expr {}
    record Negation(Expr a) implements Expr {}
    static Expr tree(int depth, Random r) {
        return depth == 0 ? new Num(r.nextInt(9)) : r.nextInt(5) == 0 ? new Negation(tree(depth - 1, r)) : new Sum(tree(depth - 1, r), tree(depth - 1, r));
    }
    static int evaluate(Expr e) {
        if (e instanceof Num n) return n.value;
        if (e instanceof Sum s) return evaluate(s.a) + evaluate(s.b);
        return -evaluate(((Negation) e).a);
    }
    static final Expr TREE = tree(14, new Random(3));
    public static long patterns() { return evaluate(TREE); }

    // Arithmetic

    static final class Particle { float x, speed = 1; }
    static final Particle[] PARTICLES = Arrays.stream(INTS).mapToObj(i -> new Particle()).toArray(Particle[]::new);
    public static long particles() {
        for (Particle p : PARTICLES) {
            p.x += p.speed * 0.1f;
            if (p.x > 10 || p.x < 0) p.speed = -p.speed;
        }
        return PARTICLES.length;
    }

    static boolean solve(int[] grid, int cell) {
        if (cell == 81) return true;
        digits:
        for (int digit = 1; digit <= 9; digit++) {
            for (int i = 0; i < 9; i++) {
                int inBox = (cell / 27 * 3 + i / 3) * 9 + cell % 9 / 3 * 3 + i % 3;
                if (grid[cell / 9 * 9 + i] == digit || grid[i * 9 + cell % 9] == digit || grid[inBox] == digit) continue digits;
            }
            grid[cell] = digit;
            if (solve(grid, cell + 1)) return true;
            grid[cell] = 0;
        }
        return false;
    }
    public static long sudoku() {
        int[] grid = new int[81];
        return solve(grid, 0) ? Arrays.hashCode(grid) : 0;
    }

    // Text

    public static long escaping() {
        var escaped = new StringBuilder();
        for (int i = 0; i < TEXT.length(); i++) {
            char c = TEXT.charAt(i);
            if (c == ' ') escaped.append("%20");
            else escaped.append(c);
        }
        return escaped.length();
    }
    public static long listSearch() {
        long sum = 0;
        for (int i = 0; i < 100; i++) sum += Arrays.asList(WORDS).lastIndexOf(WORDS[i]);
        return sum;
    }
    public static long shortWords() {
        long sum = 0;
        for (String w : WORDS) sum += (w.startsWith("a") || w.endsWith("z") || w.contains("1b") ? 1 : 0) + w.substring(1).trim().length() + w.lastIndexOf('a');
        return sum;
    }

    // Streams and locks

    public static long printing() {
        var bytes = new ByteArrayOutputStream();
        var out = new PrintStream(bytes);
        for (int i = 0; i < 3000; i++) out.println(WORDS[i]);
        return bytes.size();
    }
    public static long localStack() {
        var stack = new Stack<Integer>();
        for (int i : INTS) if (stack.push(i) % 3 == 0) stack.pop();
        return stack.size();
    }
    public static long localReader() throws IOException {
        var in = new StringReader(TEXT);
        long sum = 0;
        for (int c; (c = in.read()) >= 0; ) sum += c;
        return sum;
    }
    public static long localBuffers() {
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            var out = new ByteArrayOutputStream();
            for (int n = 0; n < 40; n++) out.write(n);
            sum += out.toByteArray().length;
        }
        return sum;
    }
    public static long shortGzip() throws IOException {
        var bytes = new ByteArrayOutputStream();
        for (int i = 0; i < 20; i++) {
            try (var out = new GZIPOutputStream(bytes)) { out.write(WORDS[i].repeat(50).getBytes()); }
        }
        return bytes.size();
    }

    // Natives

    public static long heapFigures() {
        Runtime r = Runtime.getRuntime();
        long within = 0;
        for (int i = 0; i < 5000; i++) if (r.totalMemory() - r.freeMemory() < r.maxMemory()) within++;
        return within;
    }

    static long directBuffers(int count, int size) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum += ByteBuffer.allocateDirect(size).put(3, (byte) i).get(3);
        return sum;
    }
    public static long smallDirectBuffers() { return directBuffers(500, 256); }
    public static long largeDirectBuffers() { return directBuffers(20, 100_000); }

    static long sines(double first, double step) {
        double sum = 0;
        for (int i = 0; i < 10_000; i++) sum += Math.sin(first + i * step);
        return Math.round(1000 * sum);
    }
    public static long rightAngles() { return sines(0, Math.PI / 2); }
    public static long largeAngles() { return sines(1.7e12, 1); }
    public static long hugeAngles() { return sines(1e22, 1e20); }

    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    static int below(int depth, IntSupplier job) { return depth == 0 ? job.getAsInt() : below(depth - 1, job) + 1; }
    public static long callers() {
        long sum = 0;
        for (int i = 0; i < 500; i++) {
            sum += below(10, () -> WALKER.getCallerClass().getName().length() + WALKER.walk(s -> s.skip(3).findFirst()).get().getMethodName().length());
        }
        return sum;
    }
}
