import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** What a class of checks is written with. */
class Check {
    interface Action { void run() throws Throwable; }

    static void that(boolean holds, Object otherwise) {
        if (!holds) throw new AssertionError(otherwise);
    }

    static void equal(Object got, Object want) {
        if (!Objects.deepEquals(got, want))
            throw new AssertionError("got and want: " + Arrays.deepToString(new Object[] {got, want}));
    }

    static <T extends Throwable> T fails(Class<T> want, Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            if (want.isInstance(thrown)) return want.cast(thrown);
            throw new AssertionError("got " + thrown + ", want " + want, thrown);
        }
        throw new AssertionError("got no exception, want " + want);
    }

    static void soon(Callable<Boolean> holds, String otherwise) throws Exception {
        for (int tries = 0; !holds.call(); tries++) {
            that(tries < 20_000, otherwise);
            Thread.sleep(1);
        }
    }

    /** Starts a daemon thread. */
    static Thread start(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Returns a new, empty folder. */
    static Path folder() throws Exception {
        return Files.createTempDirectory(Path.of(System.getProperty("scratch")), "check");
    }
}
