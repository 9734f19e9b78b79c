// Each spool file is deleted after its upload, so what keeps growing?
// deleteOnExit() puts the file's name into a set of the JDK's, and delete() does not take it out.
// @flags -Xms64m -Xmx64m
// @says growing DeleteOnExitHook.files {mark}
// @never growing {chunk}
import java.io.File;

public class SpoolNamesStay {
    static byte[] chunk;

    static void upload(int n) {
        File spool = new File("no-such-spool/customer-uploads/incoming/multipart/attachments/part-" + n + ".tmp");
        spool.deleteOnExit(); // site mark
        chunk = new byte[8192]; // site chunk
        spool.delete();
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) upload(i);
        System.out.println("uploaded");
    }
}
