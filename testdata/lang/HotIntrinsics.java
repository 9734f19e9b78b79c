// @tags core
import java.lang.reflect.Array;
import java.util.*;

/** What the compiler writes in place of a call gives the same as the call, on usual and unusual arguments. */
public class HotIntrinsics {
    static final int ROUNDS = 30_000;

    static void same(Object got, Object want) {
        if (!got.equals(want)) throw new AssertionError(got + " is not " + want);
    }

    static String built(Object... pieces) {
        StringBuilder text = new StringBuilder();
        for (Object piece : pieces) text.append(piece);
        return text.toString();
    }

    static void join(int n, long l, char c, boolean b, String s) {
        same(n + "" + l, built(n, l));
        same("a" + n + "bc" + l + "def" + c + b + s + "a constant of over thirty-two characters", built("a", n, "bc", l, "def", c, b, s, "a constant of over thirty-two characters"));
        same(l + "第" + n + c + "é" + b + s + "of seventeen char", built(l, "第", n, c, "é", b, s, "of seventeen char"));
        same(b + s + "of eleven: ", built(b, s, "of eleven: "));
        same(s + s, built(s, s));
        same("x" + s, built("x", s));
    }

    static void concatenation() {
        String[] texts = {"", "é", "plain", "a text that is longer than any vector of thirty-two bytes"};
        Random random = new Random(1);
        for (int i = 0; i < ROUNDS; i++) {
            long edge = (long) Math.pow(10, i % 19) * (i % 3 - 1) + i % 5 - 2, any = random.nextLong() >> i;
            join((int) (i % 2 == 0 ? edge : any), i % 2 == 0 ? any : edge, (char) (i & 0xff), i % 7 < 3, texts[i & 3]);
        }
        for (String s : new String[] {null, "宽", ""}) for (char c : "\0ÿĀ\uffff".toCharArray()) {
            join(Integer.MIN_VALUE, Long.MIN_VALUE, c, true, s);
            join(Integer.MAX_VALUE, Long.MAX_VALUE, c, false, s);
        }
        System.out.println("concatenation");
    }

    static String late(int at, int step, String s) {
        if (at == step) System.out.println("interrupted at " + step);
        return s;
    }

    /** The builder is made only if the code leaves for the interpreter, which it does where it has not been before. */
    static String chain(int at, int n, String s, char c) {
        return new StringBuilder(late(at, 0, s)).append(n).append(late(at, 1, "n" + n)).append(n < 0 ? -1L << 40 : 7L).append(c).append(n > 5)
            .append(new StringBuilder().append(late(at, 2, "[")).append(s).toString()).append(late(at, 3, n == -9 ? null : "]")).toString();
    }

    static void chains(int at, int n, String s, char c) {
        for (int i = 0; i < ROUNDS / 3; i++) same(chain(-1, i - 8, "é", 'c'), built("é", i - 8, "n" + (i - 8), i < 8 ? -1L << 40 : 7L, 'c', i > 13, "[é]"));
        try {
            System.out.println(chain(at, n, s, c).chars().boxed().toList());
        } catch (NullPointerException e) {
            System.out.println("null");
        }
    }

    static final double[] EDGES = {0, 1, 2, 3, 0.5, 10, Math.PI, Math.PI / 2, 708.5, 709.75, 745, 1023, 1074, 1e22, 1e-30,
        Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};

    static double[] functions(double x, double y) {
        return new double[] {Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x), Math.log10(x), Math.pow(x, y), Math.pow(x, 2), Math.pow(x, 0.5), Math.pow(3, y)};
    }

    static void elementary() {
        List<double[]> arguments = new ArrayList<>(), first = new ArrayList<>();
        for (double x : EDGES) for (double y : EDGES) for (int signs = 0; signs < 4; signs++) arguments.add(new double[] {signs < 2 ? x : -x, signs % 2 == 0 ? y : -y});
        new Random(2).doubles(400, -30, 30).forEach(x -> arguments.add(new double[] {x, x / 7}));
        Collections.shuffle(arguments, new Random(3));
        for (double[] a : arguments) {
            double x = a[0], y = a[1];
            double[] got = functions(x, y), strict = {StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.exp(x), StrictMath.log(x),
                StrictMath.log10(x), StrictMath.pow(x, y), StrictMath.pow(x, 2), StrictMath.pow(x, 0.5), StrictMath.pow(3, y)};
            for (int f = 0; f < got.length; f++) {
                boolean ordinary = Double.isFinite(strict[f]) && strict[f] != 0;
                if (!ordinary || Math.abs(got[f] - strict[f]) > Math.ulp(strict[f])) same(got[f], strict[f]);
            }
            first.add(got);
        }
        for (int i = 0; i < ROUNDS; i++) {
            int at = i % first.size();
            if (!Arrays.equals(functions(arguments.get(at)[0], arguments.get(at)[1]), first.get(at))) throw new AssertionError(Arrays.toString(arguments.get(at)));
            same(Math.pow(i, 0.5), Math.sqrt(i));
        }
        System.out.println("elementary");
    }

    static void arithmetic() {
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++) {
            double x = EDGES[i % EDGES.length] * (i % 3 - 1), y = EDGES[i / 7 % EDGES.length] * (i % 2 * 2 - 1);
            for (double d : new double[] {Math.floor(x), Math.ceil(x), Math.rint(x), Math.min(x, y), Math.max(x, y), Math.min((float) x, (float) y), Math.max((float) x, (float) y)}) {
                sum = Long.rotateLeft(sum, 7) + Double.doubleToLongBits(d) + Integer.rotateRight(i, 3);
            }
            try {
                sum += Math.multiplyExact((long) i << 20, -1L << (i < ROUNDS - 99 ? i % 29 : i % 64));
            } catch (ArithmeticException e) {
                sum++;
            }
        }
        System.out.println("arithmetic " + sum);
    }

    /** The boxes are removed until the last way is taken, and must then be those of the caches. */
    static int boxes(int n, boolean late) {
        Integer i = n;
        Long l = (long) n;
        Character c = (char) n;
        Short s = (short) n;
        int sum = i + l.intValue() + c + s;
        if (late) System.out.println(n + ": " + (i == Integer.valueOf(n)) + " " + (l == Long.valueOf(n)) + " " + (c == Character.valueOf((char) n)) + " " + (s == Short.valueOf((short) n)) + " " + i + l + (int) c + s);
        return sum;
    }

    static boolean cached(int n) { return Integer.valueOf(n) == Integer.valueOf(n) && Long.valueOf(n) == Long.valueOf(n); }

    static void boxing() {
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++) {
            sum += boxes(i % 600 - 300, false);
            same(cached(i % 256 - 128), true);
        }
        for (int n : new int[] {-128, 127, 0, -1}) sum += boxes(n, true);
        System.out.println("boxing " + sum);
    }

    static class Cell implements Cloneable {
        Object held = this;
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static void reflection() throws Exception {
        Cell[] cells = {new Cell(), new Cell() { long more = 1; }, new Cell() { byte little; }};
        Object[] things = {1, "text", new int[3], new String[2], 2.0, new Object[0][], cells[1]};
        Class<?>[] classes = {int.class, Number.class, Integer.class, Runnable.class, int[].class, Object.class, void.class};
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++) {
            Cell cell = cells[i % 3], copy = (Cell) cell.copy();
            same(copy != cell && copy.getClass() == cell.getClass() && copy.held == cell, true);
            Class<?> c = classes[i % 7];
            sum = sum * 3 + (Number.class.isAssignableFrom(c) ? 1 : 0) + (Object.class.isAssignableFrom(c) ? 2 : 0);
            try {
                if (things[i % 7].getClass().isArray() || i > ROUNDS - 9) sum += Array.getLength(things[i % 7]);
                int[][] grid = new int[2][i < ROUNDS - 1 ? i % 4 : -1];
                same(grid[0] != grid[1] && grid[1].length == i % 4, true);
            } catch (IllegalArgumentException | NegativeArraySizeException e) {
                sum += e.getMessage().length();
            }
        }
        System.out.println("reflection " + sum);
    }

    static final boolean[] FLAGS = {true, false, true};
    static final String[] NAMES = {"a", null, "c"};

    static void copies() {
        Object[][] sources = {{1, null, 2.0}, new Comparable<?>[] {3, 4L, null}, {5, "six", 7}, new Integer[] {8, 9, 10}};
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++) {
            Object[] from = sources[i & 3].clone(), to = i % 3 == 0 ? new Comparable<?>[4] : new Number[4];
            try {
                System.arraycopy(from, 0, to, 1, i % 5 % 4);
            } catch (ArrayStoreException e) {
                sum++;
            }
            Object any = i % 2 == 0 ? FLAGS.clone() : NAMES.clone();
            for (Object array : new Object[] {from, to, any, "none", new int[0][]}) sum = sum * 5 + (array instanceof Number[] ? 1 : 0) + (array instanceof Object[] ? 2 : 0);
            sum = sum * 3 + Arrays.hashCode(to) + (any instanceof Object[] names ? Arrays.hashCode(names) : Arrays.hashCode((boolean[]) any));
        }
        System.out.println("copies " + sum);
    }

    static final Object LOCK = new Object();
    static int counted;

    /** The lock is kept over several trips, and must be free however the loop ends. */
    static void count(int trips, int divisor, int stop) {
        for (int i = 0; i < trips; i++) {
            synchronized (LOCK) { counted += 7 / (divisor - i); }
            if (i == stop) return;
        }
    }

    /** Takes locks in the order of some bits, so that one is entered again while others lie above it. */
    static void nest(Object[] locks, int order, int held) {
        for (int n = 0; n < locks.length; n++) same(Thread.holdsLock(locks[n]), (held >> n & 1) != 0);
        if (order == 0) return;
        synchronized (locks[order & 3]) { nest(locks, order >> 2, held | 1 << (order & 3)); }
        for (int n = 0; n < locks.length; n++) same(Thread.holdsLock(locks[n]), (held >> n & 1) != 0);
    }

    static void locks() {
        Object[] locks = {LOCK, new Object(), new Object(), new int[0]};
        for (int order = 0; order < 1024; order++) nest(locks, order, 0);
        for (int i = 0; i < ROUNDS / 10; i++) {
            try {
                count(i % 70, i < ROUNDS / 11 ? -1 : i % 50, i % 90);
            } catch (ArithmeticException e) {
                counted++;
            }
            same(Thread.holdsLock(LOCK), false);
        }
        System.out.println("locks " + counted);
    }

    public static void main(String[] args) throws Exception {
        concatenation();
        for (int at = 3; at >= 0; at--) chains(at, -at, at == 3 ? "宽" : "s", at == 2 ? '宽' : 'c');
        chains(-1, -9, "s", 'c');
        chains(-1, 0, null, 'c');
        elementary();
        arithmetic();
        boxing();
        reflection();
        copies();
        locks();
    }
}
