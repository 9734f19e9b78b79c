import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** The edges of starting, watching and ending other processes. */
public class ProcessEdges {
    static void show(String what, Callable<Object> step) {
        try {
            System.out.println(what + ": " + step.call());
        } catch (Throwable e) {
            // Versions of the JDK word the error's number differently.
            System.out.println(what + ": " + e.getClass().getName() + " " + e.getMessage().replaceAll("(?s).*error(?:=|: )(\\d+).*", "errno $1"));
        }
    }

    static String output(ProcessBuilder builder) throws Exception {
        Process p = builder.start();
        return new String(p.getInputStream().readAllBytes()).strip().replace('\n', ' ') + " -> " + p.waitFor();
    }

    public static void main(String[] args) throws Exception {
        Path dir = Files.createTempDirectory("processes"), script = Files.writeString(dir.resolve("script"), "echo \"$# [$1] [$2]\"");
        show("missing", () -> output(new ProcessBuilder("no-such-program")));
        show("no name", () -> output(new ProcessBuilder("")));
        show("not executable", () -> output(new ProcessBuilder(script.toString())));
        show("missing folder", () -> output(new ProcessBuilder("true").directory(dir.resolve("no").toFile())));
        script.toFile().setExecutable(true);
        show("no first line", () -> output(new ProcessBuilder("./script", "", "a b").directory(dir.toFile())));
        show("only these variables", () -> {
            var builder = new ProcessBuilder("env");
            builder.environment().clear();
            builder.environment().put("PATH", "/nowhere=x");
            return output(builder);
        });
        show("merged", () -> output(new ProcessBuilder("sh", "-c", "echo out; echo err >&2; exit 3").redirectErrorStream(true)));
        show("killed", () -> output(new ProcessBuilder("sh", "-c", "kill -9 $$")));
        show("inherited", () -> new ProcessBuilder("echo", "from the child").inheritIO().start().waitFor());
        show("files stay ours", () -> {
            try (var open = new FileInputStream(script.toFile()); var channel = Files.newByteChannel(script)) {
                return output(new ProcessBuilder("sh", "-c", "ls -l /proc/$$/fd | grep -c script"));
            }
        });
        show("pipeline", () -> {
            var all = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("cat").redirectInput(script.toFile()), new ProcessBuilder("wc", "-c")));
            return new String(all.get(1).getInputStream().readAllBytes()).strip();
        });
        show("broken pipe", () -> {
            Process p = new ProcessBuilder("sh", "-c", "exec <&-; echo; exec sleep 30").start();
            p.getInputStream().read();
            try {
                p.getOutputStream().write(new byte[100_000]);
                return "written";
            } finally {
                p.destroyForcibly().waitFor();
            }
        });
        show("handle", () -> {
            Process p = new ProcessBuilder("cat", "-u", "-").start();
            p.getOutputStream().write(1);
            p.getOutputStream().flush();
            p.getInputStream().read();
            var info = p.info();
            var self = ProcessHandle.current();
            var facts = List.of(List.of(info.arguments().get()), info.startInstant().isPresent(), info.user().equals(self.info().user()),
                p.toHandle().parent().get().equals(self), self.children().anyMatch(p.toHandle()::equals), p.toHandle().destroy());
            return facts + " " + p.waitFor() + " " + p.toHandle().isAlive() + " " + p.toHandle().destroy() + " " + p.info().command();
        });
        Files.delete(script);
        Files.delete(dir);
    }
}
