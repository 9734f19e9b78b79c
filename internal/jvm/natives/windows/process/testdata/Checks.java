import java.io.*;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

class Checks extends Check {
    static ProcessBuilder shell(String command) { return new ProcessBuilder("cmd", "/d", "/c", command); }

    static List<String> words(InputStream in) throws IOException { return List.of(new String(in.readAllBytes()).trim().split("\\s+")); }

    /** Returns a child once it waits for a line. */
    static Process waiting() throws IOException {
        Process child = shell("set /p line=?").start();
        equal(child.getInputStream().read(), (int) '?');
        return child;
    }

    public static void aChildHasItsFolderVariablesStreamsAndExitCode() throws Exception {
        Path folder = folder();
        ProcessBuilder builder = shell("echo %WORD%& echo wrong>&2& echo made>made& exit 300").directory(folder.toFile());
        builder.environment().put("WORD", "right");
        Process child = builder.start();
        equal(List.of(words(child.getInputStream()), words(child.getErrorStream()), child.waitFor()), List.of(List.of("right"), List.of("wrong"), 300));
        that(Files.exists(folder.resolve("made")), "it ran elsewhere");
        equal(words(builder.redirectErrorStream(true).start().getInputStream()), List.of("right", "wrong"));
    }

    public static void outputIsAppendedToAFile() throws Exception {
        Path log = Files.writeString(folder().resolve("日志"), "old ");
        equal(shell("echo new").redirectOutput(Redirect.appendTo(log.toFile())).start().waitFor(), 0);
        equal(Files.readString(log).trim(), "old new");
    }

    public static void aFailureToStartHasItsNumber() throws Exception {
        String message = fails(IOException.class, () -> new ProcessBuilder("no such program").start()).getCause().getMessage();
        that(message.startsWith("CreateProcess error=2, "), message);
    }

    public static void aWaitEndsByTimeInterruptOrExit() throws Exception {
        Process child = waiting();
        equal(List.of(child.waitFor(30, TimeUnit.MILLISECONDS), child.isAlive()), List.of(false, true));
        var waited = new FutureTask<>(child::waitFor);
        Thread waiter = start(waited);
        soon(() -> Arrays.toString(waiter.getStackTrace()).contains("Interruptibly(Native"), "it does not wait");
        waiter.interrupt();
        that(fails(ExecutionException.class, waited::get).getCause() instanceof InterruptedException, "it is not interrupted");
        var exit = child.onExit();
        child.getOutputStream().write("line\r\n".getBytes());
        child.getOutputStream().close();
        equal(exit.get(20, TimeUnit.SECONDS).exitValue(), 0);
    }

    public static void aHandleKnowsItsProcess() throws Exception {
        Process child = waiting();
        ProcessHandle handle = ProcessHandle.of(child.pid()).orElseThrow();
        equal(handle.parent(), Optional.of(ProcessHandle.current()));
        that(ProcessHandle.current().children().anyMatch(handle::equals), "it is no child");
        that(handle.info().command().orElseThrow().toLowerCase().endsWith("\\cmd.exe"), handle.info());
        that(handle.info().user().orElseThrow().endsWith("\\" + System.getProperty("user.name")), handle.info());
        equal(List.of(handle.destroy(), child.waitFor(), handle.isAlive()), List.of(true, 1, false));
    }
}
