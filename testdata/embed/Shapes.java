import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;

/** What the tests of fields, collections, interfaces and embedded files call. */
public class Shapes {
    enum Colour { RED, GREEN }
    interface Listener {
        String heard(List<String> words, int n) throws IOException;
        void done();
        default String name() { return "default"; }
    }

    static int count = 3;
    static final ThreadLocal<String> local = new ThreadLocal<>();
    String label = "first";
    final long fixed = 1;

    static void setLocal(String s) { local.set(s); }
    static String getLocal() { return local.get(); }
    static String show(List<?> list) { return "list " + list; }
    static String show(Map<?, ?> map) { return "map " + new TreeMap<>(map); }
    static int size(Set<?> set) { return set.size(); }
    static Object nested() { return Map.of("a", List.of(1, 2), "b", List.of()); }
    static Object cycle() { List<Object> l = new ArrayList<>(); l.add(l); return l; }
    static String tell(Listener l) throws IOException { l.done(); return l.heard(List.of("a", "b"), 2) + " " + l.name(); }
    static int twice(IntUnaryOperator f, int x) { return f.andThen(f).applyAsInt(x); }
    static String mix(byte b, float f, String s) { return b + " " + f + " " + s; }

    static String read(String name) throws Exception {
        Path path = Path.of(Shapes.class.getResource(name).toURI());
        try (var siblings = Files.list(path.getParent())) {
            return Files.readString(path.toRealPath()) + siblings.count() + path.getParent().toFile().list().length + Files.isWritable(path) + path.toFile().delete();
        }
    }
}
