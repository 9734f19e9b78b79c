import java.io.*;
import java.net.*;
import java.util.*;

/** A server that keeps something of each request. A request is a connection; its one byte is how many megabytes of garbage to make. */
public class Leaky {
    static final List<byte[]> sessions = new ArrayList<>();
    static byte[] garbage;

    public static void main(String[] args) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"))) {
            System.err.println("port " + server.getLocalPort());
            while (true) {
                try (Socket client = server.accept()) {
                    for (int i = 64 * client.getInputStream().read(); i > 0; i--) {
                        garbage = new byte[16 << 10];
                    }
                    sessions.add(new byte[100 << 10]);
                }
            }
        }
    }
}
