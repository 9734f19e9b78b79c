import java.io.*;
import java.nio.ByteBuffer;
import java.security.SecureRandom;

/** A write to a device that never waits returns, although poll does not call /dev/random writable. A seed goes there. */
public class DeviceWrites {
    public static void main(String[] args) {
        for (String device : new String[] {"/dev/null", "/dev/random", "/dev/urandom", "/dev/full"}) {
            try (var out = new FileOutputStream(device)) {
                out.write(new byte[8]);
                System.out.println(device + ": " + out.getChannel().write(new ByteBuffer[] {ByteBuffer.allocate(3), ByteBuffer.allocate(5000)}));
            } catch (IOException e) {
                System.out.println(device + ": " + e);
            }
        }
        SecureRandom seeded = new SecureRandom(new byte[] {1, 2, 3});
        seeded.setSeed(new byte[] {4});
        System.out.println(seeded.getAlgorithm() + " took its seeds");
    }
}
