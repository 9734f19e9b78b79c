import java.io.IOException;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

class Checks extends Check {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    public static void aStreamDeliversEveryByteAndThenItsEnd() throws Exception {
        byte[] data = new byte[1 << 19]; // more than the sockets hold, so that both sides wait
        new Random(1).nextBytes(data);
        for (SocketAddress address : List.of(ANY_PORT, UnixDomainSocketAddress.of(folder().resolve("s")))) {
            try (var server = (address == ANY_PORT ? ServerSocketChannel.open() : ServerSocketChannel.open(StandardProtocolFamily.UNIX)).bind(address);
                 var client = SocketChannel.open(server.getLocalAddress());
                 var peer = server.accept()) {
                equal(peer.getLocalAddress(), client.getRemoteAddress());
                client.setOption(StandardSocketOptions.SO_SNDBUF, 1 << 16);
                var written = new FutureTask<>(() -> {
                    try (client) {
                        return client.write(ByteBuffer.wrap(data));
                    }
                });
                start(written);
                equal(Channels.newInputStream(peer).readAllBytes(), data);
                equal(written.get(), data.length);
            }
        }
    }

    public static void datagramsKeepTheirBoundsAndTheirSender() throws Exception {
        try (var from = DatagramChannel.open().bind(ANY_PORT); var to = DatagramChannel.open().bind(ANY_PORT)) {
            int[] sizes = {3, 0, 20};
            for (int size : sizes) from.send(ByteBuffer.allocate(size), to.getLocalAddress());
            for (int size : sizes) {
                ByteBuffer room = ByteBuffer.allocate(10);
                equal(to.receive(room), from.getLocalAddress());
                equal(room.position(), Math.min(size, 10));
            }
            to.configureBlocking(false);
            equal(to.receive(ByteBuffer.allocate(1)), null);
        }
    }

    public static void aWaitEndsAtItsTimeoutOrWhenTheSocketCloses() throws Exception {
        ServerSocket server = new ServerSocket(0, 1, ANY_PORT.getAddress());
        server.setSoTimeout(10);
        fails(SocketTimeoutException.class, server::accept);
        server.setSoTimeout(0);
        var accepted = new FutureTask<>(server::accept);
        Thread waiter = start(accepted);
        soon(() -> Arrays.toString(waiter.getStackTrace()).matches(".*Net\\.(poll|accept)\\(Native.*"), "it does not wait");
        server.close();
        Throwable cause = fails(ExecutionException.class, () -> accepted.get(20, TimeUnit.SECONDS)).getCause();
        that(cause instanceof SocketException, cause);
    }

    public static void errorsHaveTheirOwnExceptions() throws Exception {
        try (var bound = SocketChannel.open(); var other = SocketChannel.open()) {
            bound.setOption(StandardSocketOptions.SO_REUSEADDR, false).bind(ANY_PORT); // and does not listen
            fails(BindException.class, () -> other.bind(bound.getLocalAddress()));
            fails(ConnectException.class, () -> other.connect(bound.getLocalAddress()));
        }
    }

    public static void aSelectorReportsOnlyWhatIsReady() throws Exception {
        try (var selector = Selector.open(); var server = ServerSocketChannel.open().bind(ANY_PORT);
             var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept()) {
            SelectionKey key = peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            equal(selector.selectNow(), 0);
            equal(selector.wakeup().select(), 0);
            client.write(ByteBuffer.allocate(1));
            equal(selector.select(20_000), 1);
            equal(key.readyOps(), SelectionKey.OP_READ);
        }
    }

    public static void anOptionReadsAsItWasSet() throws IOException {
        try (var socket = SocketChannel.open()) {
            for (boolean on : new boolean[] {true, false})
                equal(socket.setOption(StandardSocketOptions.TCP_NODELAY, on).getOption(StandardSocketOptions.TCP_NODELAY), on);
            for (int seconds : new int[] {7, -1})
                equal(socket.setOption(StandardSocketOptions.SO_LINGER, seconds).getOption(StandardSocketOptions.SO_LINGER), seconds);
            equal(socket.setOption(StandardSocketOptions.SO_RCVBUF, 20_000).getOption(StandardSocketOptions.SO_RCVBUF), 20_000); // Linux doubles it
        }
    }
}
