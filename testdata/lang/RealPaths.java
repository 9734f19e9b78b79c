import java.io.IOException;
import java.nio.file.*;

/** toRealPath and getCanonicalPath follow links as far as the C library does, and fail as it does. */
public class RealPaths {
    public static void main(String[] args) throws IOException {
        String here = Path.of("").toRealPath().toString();
        Files.createFile(Path.of("l0"));
        for (int i = 1; i <= 45; i++) Files.createSymbolicLink(Path.of("l" + i), Path.of("l" + (i - 1)));
        Files.createDirectories(Path.of("a/b"));
        Files.createSymbolicLink(Path.of("down"), Path.of("a/b"));
        Files.createSymbolicLink(Path.of("a/whole"), Path.of(here, "l1"));
        Files.createSymbolicLink(Path.of("dot"), Path.of("."));
        Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        Files.createSymbolicLink(Path.of("dangling"), Path.of("nothing"));
        for (String name : new String[] {
            "l40", "l41", "dot/l39", "dot/l40", "loop", "down/..", "down/../whole", "down/./../b", "dangling", "nothing/..",
            "l1/..", "l1/.", "l1/x", "/../..", "a/...",
        }) {
            String real, canonical;
            try {
                real = Path.of(name).toRealPath().toString();
            } catch (IOException e) {
                real = e.toString();
            }
            try {
                canonical = new java.io.File(name).getCanonicalPath();
            } catch (IOException e) {
                canonical = e.toString();
            }
            System.out.println(name + ": " + real.replace(here, "~") + "; " + canonical.replace(here, "~"));
        }
    }
}
