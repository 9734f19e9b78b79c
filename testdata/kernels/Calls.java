import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

/** Calls, exceptions and collections, one idiom to a kernel. */
public class Calls {
    static final int[] INTS = new Random(1).ints(4096, 0, 1000).toArray();
    static final List<Integer> BOXES = Arrays.stream(INTS).boxed().collect(Collectors.toList());
    static final String[] WORDS = Arrays.stream(INTS).mapToObj(n -> n % 5 == 0 ? "w" + n : "" + n).toArray(String[]::new);
    static final Object[] MIXED = {"text", 1, 2L, null, new ArrayList<>(), new HashMap<>(), 2.0, new StringBuilder()};

    // Exceptions

    public static long failedChecks() {
        long sum = 0;
        for (int n : INTS) {
            try { sum += INTS[n * 5] + 1000 / (n & 7) + ((String) MIXED[n & 3]).length(); }
            catch (ArithmeticException | IndexOutOfBoundsException | ClassCastException | NullPointerException e) { sum++; }
        }
        return sum;
    }
    public static long numberFormat() {
        long sum = 0;
        for (String word : WORDS) try { sum += Integer.parseInt(word); } catch (NumberFormatException e) { sum--; }
        return sum;
    }
    static final class Stop extends RuntimeException { Stop() { super(null, null, false, false); } }
    static int cleaned;
    static synchronized int unwind(int depth) { try { if (depth == 0) throw new Stop(); return unwind(depth - 1); } finally { cleaned++; } }
    public static long finallyChain() {
        cleaned = 0;
        for (int i = 0; i < 200; i++) try { unwind(8); } catch (Stop e) { cleaned++; }
        return cleaned;
    }
    static final class Resource implements AutoCloseable { public void close() { cleaned++; } }
    public static long resources() {
        cleaned = 0;
        for (int n : INTS) try (Resource a = new Resource(); Resource b = new Resource()) { cleaned += n; }
        return cleaned;
    }
    static int checked(int n) throws java.io.IOException { if (n % 8 == 0) throw new java.io.IOException("no " + n); return n; }
    public static long wrappedException() {
        IntUnaryOperator unchecked = n -> { try { return checked(n); } catch (java.io.IOException e) { throw new IllegalStateException(e); } };
        long sum = 0;
        for (int n : INTS) try { sum += unchecked.applyAsInt(n); } catch (IllegalStateException e) { sum += e.getCause().getMessage().length(); }
        return sum;
    }
    public static long stackTraces() {
        long sum = 0;
        for (int i = 0; i < 100; i++) sum += new Throwable().getStackTrace()[0].getMethodName().length();
        return sum;
    }

    // Calls

    abstract static class Node { abstract int accept(Visitor v); }
    interface Visitor { int leaf(Leaf n); int plus(Plus n); int minus(Minus n); int twice(Twice n); }
    static class Leaf extends Node { int value; int accept(Visitor v) { return v.leaf(this); } }
    static class Plus extends Node { Node a, b; int accept(Visitor v) { return v.plus(this); } }
    static class Minus extends Node { Node a, b; int accept(Visitor v) { return v.minus(this); } }
    static class Twice extends Node { Node a; int accept(Visitor v) { return v.twice(this); } }
    static class Evaluator implements Visitor {
        public int leaf(Leaf n) { return n.value; }
        public int plus(Plus n) { return n.a.accept(this) + n.b.accept(this); }
        public int minus(Minus n) { return n.a.accept(this) - n.b.accept(this); }
        public int twice(Twice n) { return 2 * n.a.accept(this); }
    }
    static Node node(Random random, int depth) {
        switch (depth == 0 ? 3 : random.nextInt(3)) {
            case 0 -> { Plus n = new Plus(); n.a = node(random, depth - 1); n.b = node(random, depth - 1); return n; }
            case 1 -> { Minus n = new Minus(); n.a = node(random, depth - 1); n.b = node(random, depth - 1); return n; }
            case 2 -> { Twice n = new Twice(); n.a = node(random, depth - 1); return n; }
            default -> { Leaf n = new Leaf(); n.value = random.nextInt(9); return n; }
        }
    }
    static final Node TREE = node(new Random(3), 11);
    public static long visitor() { long sum = 0; for (int i = 0; i < 20; i++) sum += TREE.accept(new Evaluator()); return sum; }
    public static long interfaceTests() {
        long sum = 0;
        for (int n : INTS) {
            Object o = MIXED[n & 7];
            sum += o instanceof CharSequence text ? text.length() : o instanceof Collection<?> ? 2 : o instanceof Comparable<?> ? 3 : 4;
        }
        return sum;
    }
    public static long composedFunctions() {
        Function<Integer, Integer> f = ((Function<Integer, Integer>) n -> n + 1).andThen(n -> n * 3).compose(n -> n - 7);
        long sum = 0;
        for (int n : INTS) sum += f.apply(n);
        return sum;
    }
    public static long optionals() {
        long sum = 0;
        for (String word : WORDS) sum += Optional.of(word).filter(w -> w.length() > 2).map(String::length).map(n -> n * 100).orElse(0);
        return sum;
    }
    enum Colour { RED, GREEN, BLUE, GREY }
    public static long switches() {
        long sum = 0;
        for (int n : INTS) {
            Colour colour = Colour.values()[n & 3];
            sum += switch (colour) { case RED -> 1; case GREEN -> 5; default -> 7; } + switch (colour.name()) { case "BLUE" -> 3; case "RED" -> 4; default -> 0; };
        }
        return sum;
    }
    static int total(int... values) { int sum = 0; for (int n : values) sum += n; return sum; }
    public static long varargs() { long sum = 0; for (int n : INTS) sum += total(n, 1, 2) + Objects.hash(n, "a") + List.of(n, n).size(); return sum; }
    public static long boxedSum() { Long sum = 0L; for (Integer n : BOXES) sum += n; return sum; }

    static class Registry {
        static int made;
        final int number = made++;
        static long make() { made = 0; long sum = 0; for (int n : INTS) sum += new Registry().number + Helper.next(n); return sum; }
        static { Harness.measure(Registry::make); }
    }
    static class Helper { static int next(int n) { return n + Registry.made; } }
    public static void whileInitialising() { new Registry(); }

    // Collections

    record Point(int x, int y) {}
    public static long recordKeys() {
        Map<Point, List<Integer>> cells = new HashMap<>();
        for (int n : INTS) cells.computeIfAbsent(new Point(n % 20, n / 50), p -> new ArrayList<>()).add(n);
        long sum = 0;
        for (Map.Entry<Point, List<Integer>> e : cells.entrySet()) sum += e.getKey().x() * e.getValue().size();
        return sum;
    }
    public static long comparators() {
        List<String> words = new ArrayList<>(Arrays.asList(WORDS));
        words.sort(Comparator.comparingInt(String::length).thenComparing(Comparator.reverseOrder()));
        return words.get(99).hashCode();
    }
    public static long queues() {
        Queue<Integer> heap = new PriorityQueue<>();
        Deque<Integer> deque = new ArrayDeque<>();
        for (Integer n : BOXES) { heap.add(n); deque.addLast(n); }
        long sum = 0;
        while (!heap.isEmpty()) sum = sum * 3 + heap.poll() - deque.pollFirst();
        return sum;
    }
    public static long iterators() {
        long sum = 0;
        for (Collection<Integer> c : List.of(BOXES, new LinkedList<>(BOXES), new LinkedHashSet<>(BOXES))) for (int n : c) sum += n;
        return sum;
    }
    public static long concurrentMap() {
        ConcurrentMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        for (Integer n : BOXES) counts.merge(n, 1, Integer::sum);
        return counts.hashCode();
    }
    public static long shortStreams() {
        long sum = 0;
        for (int i = 0; i < 500; i++) {
            int least = INTS[i];
            sum += BOXES.subList(i, i + 8).stream().filter(n -> n > least).map(n -> n + 1).collect(Collectors.toList()).size();
            sum += BOXES.subList(i, i + 8).stream().anyMatch(n -> n < least) ? 1 : 0;
        }
        return sum;
    }
    public static long flatStreams() {
        return Arrays.stream(WORDS).flatMap(w -> Stream.of(w, w)).distinct().sorted().limit(500).mapToInt(String::length).sum();
    }
}
