// A library belongs to one loader at a time, and is unloaded once that has died.
// @flags -Xmx64m
import java.net.*;
import java.nio.file.*;

public class JniUnload {
    public static class Plugin implements Runnable {
        static native int calls();
        static native Class<?> found();

        public void run() {
            System.loadLibrary("JniUnload");
            calls();
            System.out.println(calls() + " " + (found() == Plugin.class));
        }
    }

    static Object plugin() throws Exception {
        URL[] path = {JniUnload.class.getProtectionDomain().getCodeSource().getLocation()};
        Runnable plugin = (Runnable) new URLClassLoader(path, null).loadClass("JniUnload$Plugin").getConstructor().newInstance();
        plugin.run();
        return plugin;
    }

    static void refused(String why) throws Exception {
        System.setProperty("refuse", why);
        try {
            plugin();
        } catch (Error e) {
            System.out.println(e.toString().replaceAll("/\\S*/", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        refused("version");
        refused("exception");
        System.clearProperty("refuse");
        Object first = plugin();
        refused("");
        System.clearProperty("refuse");
        java.lang.ref.Reference.reachabilityFence(first);
        first = null;
        while (System.getProperty("unloaded") == null || Files.readString(Path.of("/proc/self/maps")).contains("libJniUnload")) {
            System.gc();
            Thread.sleep(10);
        }
        plugin();
        try {
            System.load(Files.writeString(Path.of("libtext.so"), "no library").toAbsolutePath().toString());
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage().replaceAll("/\\S*/", ""));
        }
    }
}
