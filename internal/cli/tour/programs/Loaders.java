import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

public class Loaders {
    static final List<Class<?>> registry = new ArrayList<>();

    static class Plugin {}

    static class PluginLoader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    public static void main(String[] args) throws IOException {
        byte[] code = Loaders.class.getResourceAsStream("Loaders$Plugin.class").readAllBytes();
        WeakReference<Class<?>> first = new WeakReference<>(new PluginLoader().define(code));
        try {
            for (int i = 0; i < (args[0].equals("keep") ? 40000 : 8000); i++) {
                Class<?> plugin = new PluginLoader().define(code);
                if (args[0].equals("keep")) {
                    registry.add(plugin);
                }
            }
            System.out.println(first.refersTo(null) ? "Loaded 8000 classes; the first is unloaded." : "None is unloaded.");
        } catch (OutOfMemoryError e) {
            registry.clear();
            System.out.println(e);
        }
    }
}
