import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Defines and links each length-prefixed class of a file, and prints one line for each. */
public class Judge extends ClassLoader {
    public static void main(String[] args) throws Exception {
        ByteBuffer batch = ByteBuffer.wrap(Files.readAllBytes(Path.of(args[0])));
        StringBuilder verdicts = new StringBuilder();
        while (batch.hasRemaining()) {
            byte[] bytes = new byte[batch.getInt()];
            batch.get(bytes);
            try {
                new Judge().defineClass(null, bytes, 0, bytes.length).getConstructors(); // reflection links
                verdicts.append("ok\n");
            } catch (LinkageError | SecurityException e) {
                verdicts.append(e.toString().lines().findFirst().orElseThrow()).append('\n');
            }
        }
        System.out.print(verdicts);
    }
}
