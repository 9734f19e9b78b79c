// The checks of linking: loaders that must agree on a name, final methods, and what the verifier loads.
// @flags -Xmx32m -Xmn2m
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

public class Linking {
    // Defines its own copies of the named nested classes, and leaves the rest to its parent.
    static class Own extends ClassLoader {
        final List<String> names, defined = new ArrayList<>();
        String from = "", to = ""; // a change to the bytes, of equal length

        Own(String name, ClassLoader parent, String... names) {
            super(name, parent);
            this.names = List.of(names);
        }

        Own swapping(String from, String to) {
            this.from = from;
            this.to = to;
            return this;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            String simple = name.substring(name.indexOf('$') + 1);
            if (!names.contains(simple)) return super.loadClass(name, resolve);
            if (defined.contains(simple)) return findLoadedClass(name);
            try (InputStream in = Linking.class.getResourceAsStream(name + ".class")) {
                String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                byte[] bytes = text.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
                Class<?> made = defineClass(name, bytes, 0, bytes.length);
                defined.add(simple);
                return made;
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        Own load(String simple) throws Exception {
            Class.forName("Linking$" + simple, false, this);
            return this;
        }

        Object run(String simple) throws Exception {
            return ((Callable<?>) Class.forName("Linking$" + simple, true, this).getConstructor().newInstance()).call();
        }
    }

    public static class Token {}
    public interface Api { Object take(Token token); }
    public static class Base {
        public static Token[] tokens;
        public static Api api;
        public static Object accept(int n, Token token) { return "accepted"; }
        public Object take(Token token) { return "taken"; }
        public final void fixed() {}
        final void local() {}
    }
    public static class Reads implements Callable<Object> { public Object call() { return Base.tokens; } }
    public static class Calls implements Callable<Object> { public Object call() { return Base.accept(0, null); } }
    public static class Asks implements Callable<Object> { public Object call() { return Base.api.take(null); } }
    public static class Overrides extends Base implements Callable<Object> {
        public Object take(Token token) { return "overridden"; }
        public void fixeD() {}
        void locaL() {}
        public Object call() { return take(null); }
    }
    public static class Implements implements Api, Callable<Object> {
        public Object take(Token token) { return "implemented"; }
        public Object call() { return take(null); }
    }
    public static class Inherits extends Base implements Api, Callable<Object> { public Object call() { return take(null); } }

    public static class Pet {}
    public static class Cat extends Pet {}
    public static class Dog {}
    public static class Unused {}
    public static class Widens implements Callable<Object> {
        static Pet pet(Cat cat) { return cat; }
        static Object any(Unused unused) { return unused; }
        public Object call() { return "verified"; }
    }

    static Own parent() { return new Own("parent", Linking.class.getClassLoader(), "Base", "Api", "Token"); }

    static void show(String label, Callable<?> action) throws Exception {
        String outcome;
        try {
            outcome = String.valueOf(action.call());
        } catch (LinkageError e) {
            outcome = e.toString().lines().findFirst().orElseThrow().replaceAll(" @\\p{XDigit}+", "");
        }
        System.out.println(label + ": " + outcome);
    }

    // A short-lived loader settles what two others have only agreed on.
    static WeakReference<Own> settle(Own shared) throws Exception {
        Own brief = new Own("brief", shared, "Calls", "Token");
        brief.load("Token").run("Calls");
        return new WeakReference<>(brief);
    }

    public static void main(String[] args) throws Exception {
        for (String user : List.of("Reads", "Calls", "Asks", "Overrides", "Implements")) {
            show(user, () -> new Own("child", parent().load("Token"), user, "Token").load("Token").run(user));
        }
        show("Inherits", () -> new Own("child", parent().load("Token"), "Inherits", "Api", "Token").load("Token").run("Inherits"));
        show("same Token", () -> new Own("child", parent().load("Token"), "Overrides").load("Token").run("Overrides"));

        Own parent = parent(), first = new Own("first", parent, "Calls", "Token"), second = new Own("second", parent, "Calls", "Token");
        show("no Token yet", () -> first.run("Calls") + " " + second.run("Calls"));
        show("first to load", () -> first.load("Token").defined);
        show("its partner", () -> parent.load("Token").defined);
        show("its partner's partner", () -> second.load("Token").defined);

        Own shared = parent();
        WeakReference<Own> brief = settle(shared);
        System.gc();
        show("after unloading", () -> (brief.get() == null) + " " + shared.load("Token").defined);

        show("final", () -> new Own("child", parent(), "Overrides").swapping("fixeD", "fixed").run("Overrides"));
        show("final in another package", () -> new Own("child", parent(), "Overrides").swapping("locaL", "local").run("Overrides"));

        Own sound = new Own("sound", parent(), "Widens", "Pet", "Cat", "Unused");
        show("verifier loads", () -> sound.load("Widens").defined + " " + sound.run("Widens") + " " + sound.defined);
        Own unsound = new Own("unsound", parent(), "Widens").swapping("Cat", "Dog");
        show("unsound", () -> unsound.run("Widens"));
        show("unsound again", () -> unsound.run("Widens"));
        show("missing", () -> new Own("missing", parent(), "Widens").swapping("Cat", "Cow").run("Widens"));
    }
}
