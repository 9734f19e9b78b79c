import static java.nio.channels.SelectionKey.*;

import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

class Checks extends Check {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    record Pair(SocketChannel near, SocketChannel far) implements Closeable {
        static Pair open() throws IOException {
            try (var server = ServerSocketChannel.open().bind(ANY_PORT)) {
                return new Pair(SocketChannel.open(server.getLocalAddress()), server.accept());
            }
        }

        public void close() throws IOException {
            near.close();
            far.close();
        }
    }

    /** Returns once the call is in a native method. */
    static Future<?> blocked(String method, Callable<?> call) throws Exception {
        var task = new FutureTask<>(call);
        Thread waiter = start(task);
        soon(() -> Arrays.toString(waiter.getStackTrace()).matches(".*\\." + method + "\\(Native.*"), "it does not wait in " + method);
        return task;
    }

    static void endsIn(Class<?> want, Future<?> task) {
        Throwable cause = fails(ExecutionException.class, () -> task.get(20, TimeUnit.SECONDS)).getCause();
        that(want.isInstance(cause), cause);
    }

    public static void aGatheringWriteOutlastsTheSocketsRoom() throws Exception {
        byte[] data = new byte[1 << 20];
        new Random(1).nextBytes(data);
        try (var pair = Pair.open()) {
            var written = new FutureTask<>(() -> {
                pair.near.setOption(StandardSocketOptions.SO_SNDBUF, 1 << 16);
                long n = 0;
                for (ByteBuffer[] parts = {ByteBuffer.wrap(data, 0, 200_001), ByteBuffer.wrap(data, 200_001, data.length - 200_001)}; n < data.length; ) n += pair.near.write(parts);
                return pair.near.shutdownOutput();
            });
            start(written);
            equal(Channels.newInputStream(pair.far).readAllBytes(), data);
            written.get();
        }
    }

    public static void closingEndsAWaitAndFreesThePortAtOnce() throws Exception {
        for (int round = 0, port = 0; round < 4; round++) {
            var server = new ServerSocket(port, 1, ANY_PORT.getAddress());
            port = server.getLocalPort();
            server.setSoTimeout(5);
            fails(SocketTimeoutException.class, server::accept);
            server.setSoTimeout(round % 2 * 60_000);
            var accepted = blocked("(poll|accept)", server::accept);
            server.close();
            new ServerSocket(port, 1, ANY_PORT.getAddress()).close();
            endsIn(SocketException.class, accepted);
        }
        try (var pair = Pair.open(); var datagrams = DatagramChannel.open().bind(ANY_PORT)) {
            Future<?> read = blocked("read0", () -> pair.near.read(ByteBuffer.allocate(1))), received = blocked("receive0", () -> datagrams.receive(ByteBuffer.allocate(1)));
            pair.near.close();
            datagrams.close();
            endsIn(AsynchronousCloseException.class, read);
            endsIn(AsynchronousCloseException.class, received);
            equal(pair.far.read(ByteBuffer.allocate(1)), -1);
        }
    }

    /** The test ends by closing the VM, which waits for these threads. */
    public static void waitsAreLeftForTheHaltToEnd() throws Exception {
        Pair pair = Pair.open();
        blocked("read0", () -> pair.near.read(ByteBuffer.allocate(1)));
        blocked("write0", () -> {
            while (true) pair.near.write(ByteBuffer.allocateDirect(1 << 16));
        });
        blocked("accept", ServerSocketChannel.open().bind(ANY_PORT)::accept);
        blocked("(wait|poll0)", Selector.open()::select);
        that(!AsynchronousServerSocketChannel.open().bind(ANY_PORT).accept().isDone(), "somebody has connected");
    }

    public static void errorsHaveTheirOwnExceptions() throws Exception {
        try (var server = ServerSocketChannel.open().bind(ANY_PORT); var other = ServerSocketChannel.open()) {
            equal(fails(BindException.class, () -> other.bind(server.getLocalAddress())).getMessage(), "Address already in use: bind");
        }
        try (var bound = SocketChannel.open().bind(ANY_PORT); var other = SocketChannel.open()) { // and does not listen
            equal(fails(ConnectException.class, () -> other.connect(bound.getLocalAddress())).getMessage(), "Connection refused: connect");
            fails(ConnectException.class, () -> new Socket().connect(bound.getLocalAddress(), 20_000));
        }
    }

    public static void aSelectorReportsAStateForAsLongAsItLasts() throws Exception {
        try (var selector = Selector.open(); var pair = Pair.open()) {
            SelectionKey key = pair.far.configureBlocking(false).register(selector, OP_READ);
            Callable<Integer> ready = () -> selector.selectNow(k -> {}) == 0 ? 0 : key.readyOps();
            equal(List.of(ready.call(), selector.wakeup().select(), selector.select(5)), List.of(0, 0, 0));
            key.interestOps(OP_READ | OP_WRITE);
            equal(List.of(ready.call(), ready.call()), List.of(OP_WRITE, OP_WRITE));
            key.interestOps(OP_READ);
            var selected = blocked("(wait|poll0)", () -> selector.select(k -> {}));
            pair.near.write(ByteBuffer.allocate(2));
            equal(selected.get(), 1);
            for (int left = 2; left > 0; left--) equal(List.of(ready.call(), pair.far.read(ByteBuffer.allocate(1))), List.of(OP_READ, 1));
            equal(ready.call(), 0);
            pair.near.close();
            equal(List.of(selector.select(k -> {}), pair.far.read(ByteBuffer.allocate(1))), List.of(1, -1));
        }
    }

    public static void aSelectorServesManySockets() throws Exception {
        List<SocketChannel> clients = new ArrayList<>();
        try (var selector = Selector.open(); var server = ServerSocketChannel.open().bind(ANY_PORT, 200)) {
            server.configureBlocking(false).register(selector, OP_ACCEPT);
            for (int i = 0; i < 70; i++) { // more than one device takes, and than one call collects
                clients.add(SocketChannel.open());
                clients.get(i).configureBlocking(false).register(selector, OP_CONNECT, i);
                clients.get(i).connect(server.getLocalAddress());
            }
            for (Set<Byte> heard = new HashSet<>(); heard.size() < clients.size(); selector.selectedKeys().clear()) {
                that(selector.select(20_000) > 0, heard);
                for (SelectionKey key : selector.selectedKeys()) {
                    ByteBuffer one = ByteBuffer.allocate(1);
                    if (key.isAcceptable()) server.accept().configureBlocking(false).register(selector, OP_READ);
                    else if (key.isConnectable() && ((SocketChannel) key.channel()).finishConnect()) ((SocketChannel) key.channel()).write(one.put(0, (byte) (int) key.attachment()));
                    else try (var peer = (SocketChannel) key.channel()) {
                        that(peer.read(one) == 1 && heard.add(one.get(0)), heard);
                    }
                }
            }
        }
        for (var client : clients) client.close();
    }

    public static void aDatagramIsCutToFit() throws Exception {
        try (var from = DatagramChannel.open().bind(ANY_PORT); var to = DatagramChannel.open().bind(ANY_PORT)) {
            for (int size : new int[] {20, 0, 3}) {
                ByteBuffer room = ByteBuffer.allocate(10);
                equal(from.send(ByteBuffer.allocate(size), to.getLocalAddress()), size);
                equal(List.of(to.receive(room), room.position()), List.of(from.getLocalAddress(), Math.min(size, 10)));
            }
            equal(from.connect(to.getLocalAddress()).write(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocate(5)}), 7L);
            equal(to.connect(from.getLocalAddress()).configureBlocking(false).isOpen(), true);
            equal(to.receive(ByteBuffer.allocate(1)), null); // connecting drops what had come
        }
    }

    public static void anAsynchronousChannelCompletesOrIsClosed() throws Exception {
        var group = AsynchronousChannelGroup.withFixedThreadPool(1, Executors.defaultThreadFactory());
        try (var server = AsynchronousServerSocketChannel.open(group).bind(ANY_PORT); var client = AsynchronousSocketChannel.open(group)) {
            var accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            try (var peer = accepted.get()) {
                equal(peer.getLocalAddress(), server.getLocalAddress());
                var read = peer.read(ByteBuffer.allocate(9));
                equal(List.of(client.write(ByteBuffer.allocate(4)).get(), read.get()), List.of(4, 4));
                read = client.read(ByteBuffer.allocate(1));
                client.close();
                endsIn(IOException.class, read);
            }
        }
        group.shutdown();
        that(group.awaitTermination(20, TimeUnit.SECONDS), "the group goes on");
    }

    public static void anOptionReadsAsItWasSet() throws IOException {
        try (var socket = SocketChannel.open()) {
            for (int seconds : new int[] {7, 0, 65_535, -1})
                equal(socket.setOption(StandardSocketOptions.SO_LINGER, seconds).getOption(StandardSocketOptions.SO_LINGER), seconds);
            for (boolean on : new boolean[] {true, false})
                equal(socket.setOption(StandardSocketOptions.SO_KEEPALIVE, on).getOption(StandardSocketOptions.SO_KEEPALIVE), on);
        }
    }

    public static void theLoopbackHasAnInterface() throws Exception {
        InetAddress own = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        NetworkInterface loopback = NetworkInterface.getByInetAddress(own);
        that(loopback.isLoopback() && loopback.isUp(), loopback);
        equal(List.of(NetworkInterface.getByName(loopback.getName()), NetworkInterface.getByIndex(loopback.getIndex())), List.of(loopback, loopback));
        that(loopback.getInterfaceAddresses().stream().anyMatch(a -> a.getAddress().equals(own) && a.getNetworkPrefixLength() == 8), loopback.getInterfaceAddresses());
        that(InetAddress.getByName("localhost").isLoopbackAddress(), "localhost is elsewhere");
    }
}
