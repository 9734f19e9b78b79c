// Each plug-in is loaded, run once and forgotten. Why is none ever unloaded?
// It leaves a value in a ThreadLocal: the thread's map holds the value, the value its class, the class its loader.
// @flags -Xms32m -Xmx32m
// @log Pause Full \(Allocation Failure\) [23]\dM->[23]\dM
// @says loader-leak {loader} threadLocals value Plugin
// @says weak-key-pinned Plugin CURRENT
// @says out-of-memory {table}
// @never metaspace-threshold
// @never finalizer-backlog
public class Redeploy {
    public static class Plugin implements Runnable {
        static final ThreadLocal<Plugin> CURRENT = new ThreadLocal<>();
        static final byte[] TABLE = new byte[512 * 1024]; // site table

        public void run() {
            CURRENT.set(this);
        }
    }

    static class PluginLoader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    static void deploy(byte[] code) throws Exception {
        PluginLoader loader = new PluginLoader(); // site loader
        Runnable plugin = (Runnable) loader.define(code).getConstructor().newInstance();
        plugin.run();
    }

    static byte[] reserve = new byte[1 << 20];

    public static void main(String[] args) throws Exception {
        byte[] code = Redeploy.class.getResourceAsStream("Redeploy$Plugin.class").readAllBytes();
        try {
            for (int i = 0; i < 200; i++) deploy(code);
            System.out.println("all deployed");
        } catch (OutOfMemoryError e) {
            reserve = null;
            System.out.println("out of memory");
        }
    }
}
