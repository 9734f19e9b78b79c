import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Shows what the system gives the process: text, signals, processors and room. */
public class Host {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "text" -> {
                show("property", System.getProperty("v"));
                show("argument", args[1]);
                show("variable", System.getenv("V"));
                show("option", ManagementFactory.getRuntimeMXBean().getInputArguments().get(0).substring("-Dv=".length()));
            }
            case "signal" -> signal(args);
            case "processors" -> System.out.println(Runtime.getRuntime().availableProcessors()
                + " " + ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors());
            case "threads" -> exhaust(() -> {
                Thread thread = new Thread(null, () -> { while (true) LockSupport.park(); }, "parked", 64 << 20);
                thread.setDaemon(true);
                thread.start();
            });
            case "memory" -> {
                var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                var unsafe = (sun.misc.Unsafe) field.get(null);
                exhaust(() -> unsafe.allocateMemory(64 << 20));
            }
            default -> throw new UnsupportedOperationException(args[0]);
        }
    }

    static void show(String what, String text) {
        System.out.println(what + " " + text.codePoints().mapToObj(Integer::toHexString).collect(Collectors.joining(" ")));
    }

    /** Takes 64 MB at a time, which it never touches, until that fails. */
    static void exhaust(Runnable take) {
        try {
            for (int i = 0; i < 100; i++) take.run();
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
    }

    /** Takes each further word as a step with the signal args[1]. A shell sends it, to itself or to this process. */
    static void signal(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        var handled = new java.util.concurrent.Semaphore(0);
        SignalHandler before = null;
        for (int i = 2; i < args.length; i++) {
            switch (args[i]) {
                case "handle" -> before = Signal.handle(new Signal(args[1]), s -> handled.release());
                case "ignore" -> Signal.handle(new Signal(args[1]), SignalHandler.SIG_IGN);
                case "default" -> Signal.handle(new Signal(args[1]), SignalHandler.SIG_DFL);
                case "restore" -> Signal.handle(new Signal(args[1]), before);
                case "child" -> System.out.println("child " + send(args[1], "$$"));
                case "self" -> send(args[1], Long.toString(ProcessHandle.current().pid()));
                case "await" -> handled.acquire();
                case "linger" -> Thread.sleep(60_000);
                default -> throw new UnsupportedOperationException(args[i]);
            }
        }
        System.out.println("alive");
    }

    static int send(String signal, String process) throws Exception {
        return new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process).start().waitFor();
    }
}
