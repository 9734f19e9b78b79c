// Each client is closed after one request, so why is none of them collected?
// The constructor registers a shutdown hook, which refers to the client, and close() does not remove it.
// @flags -Xms64m -Xmx64m
// @says growing ApplicationShutdownHooks.hooks {buffer}
// @says growing {hook}
// @never native-memory
public class HookPerClient {
    static class Client implements AutoCloseable {
        final byte[] buffer = new byte[32_768]; // site buffer
        boolean closed;

        Client() {
            Runtime.getRuntime().addShutdownHook(new Thread(this::close)); // site hook
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    static byte[] response;

    public static void main(String[] args) {
        long bytes = 0;
        for (int i = 0; i < 400; i++) {
            try (Client client = new Client()) {
                response = new byte[300_000];
                bytes += response.length + client.buffer.length;
            }
        }
        System.out.println(bytes);
    }
}
