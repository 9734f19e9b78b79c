import java.io.*;

/** Does what its first argument says, for the tests of the command on Windows. */
public class Probe {
    static byte[][] kept = new byte[4][];

    public static void main(String[] args) throws Exception {
        var out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8");
        switch (args[0]) {
            case "echo" -> out.print(String.join("|", args));
            case "property" -> out.print(System.getProperty(args[1]));
            case "churn" -> {
                for (int i = 0; i < 200; i++) {
                    kept[i % 4] = new byte[1 << 20];
                }
            }
            case "wait" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> out.print("hook\n")));
                out.print("ready\n");
                Thread.sleep(60_000);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
