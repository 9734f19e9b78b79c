import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;
import static java.net.StandardSocketOptions.*;

/** The edges of sockets on the loopback interface, with their messages. */
public class SocketEdges {
    static final InetAddress HOME = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(HOME, 0);

    static void show(String what, Callable<Object> step) {
        try {
            System.out.println(what + ": " + step.call());
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        streams();
        datagrams();
        local();
        show("by name", () -> InetAddress.getByName("localhost"));
        show("interface", () -> {
            NetworkInterface lo = NetworkInterface.getByInetAddress(HOME);
            return lo + " " + lo.isLoopback() + " " + lo.isUp() + " " + lo.isPointToPoint() + " " + lo.getHardwareAddress() + " "
                + lo.equals(NetworkInterface.getByIndex(lo.getIndex())) + " " + NetworkInterface.getByName("no such") + " "
                + lo.getInterfaceAddresses().stream().filter(a -> a.getAddress().equals(HOME)).toList();
        });
        show("proxy", () -> ProxySelector.getDefault().select(URI.create("http://localhost/")));
        show("inherited", System::inheritedChannel);
    }

    static void streams() throws Exception {
        // A port that is ours, and on which nothing listens.
        var deaf = SocketChannel.open().bind(ANY_PORT);
        show("refused", () -> SocketChannel.open(deaf.getLocalAddress()));
        show("refused in time", () -> { new Socket().connect(deaf.getLocalAddress(), 5000); return "connected"; });
        var server = new ServerSocket(0, 5, HOME);
        show("in use", () -> new ServerSocket(server.getLocalPort(), 5, HOME));
        server.setSoTimeout(20);
        show("accept times out", server::accept);
        server.setSoTimeout(0);
        var client = new Socket(HOME, server.getLocalPort());
        var peer = server.accept();
        show("ends", () -> peer.getRemoteSocketAddress().equals(client.getLocalSocketAddress()) + " " + peer.getInetAddress());
        client.setSoTimeout(20);
        show("read times out", () -> client.getInputStream().read());
        client.setSoTimeout(0);
        show("options", () -> {
            client.setOption(SO_RCVBUF, 32768).setOption(TCP_NODELAY, true).setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
            return List.of(client.getOption(SO_RCVBUF), client.getTcpNoDelay(), client.getSoLinger(), client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE));
        });
        show("available", () -> {
            peer.getOutputStream().write(new byte[3]);
            return client.getInputStream().read() + " " + client.getInputStream().available() + " " + client.getInputStream().skip(2);
        });
        show("half closed", () -> { client.shutdownOutput(); return peer.getInputStream().read(); });
        var victim = new Socket(HOME, server.getLocalPort());
        try (var rude = server.accept()) { rude.setSoLinger(true, 0); }
        show("reset", () -> victim.getInputStream().read());
        show("write after a reset", () -> { victim.getOutputStream().write(1); return "written"; });
        show("one write moves everything", () -> {
            var sender = SocketChannel.open(server.getLocalSocketAddress());
            var received = new FutureTask<>(() -> server.accept().getInputStream().transferTo(OutputStream.nullOutputStream()));
            new Thread(received).start();
            long n = sender.write(new ByteBuffer[] {ByteBuffer.allocateDirect(3 << 20), ByteBuffer.allocateDirect(5 << 20)});
            sender.close();
            return n + " " + received.get();
        });
        show("asynchronous", () -> {
            try (var listener = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var c = AsynchronousSocketChannel.open()) {
                c.connect(listener.getLocalAddress()).get();
                var read = listener.accept().get().read(ByteBuffer.allocate(9));
                return c.write(ByteBuffer.allocate(4)).get() + " " + read.get();
            }
        });
        show("asynchronous refusal", () -> AsynchronousSocketChannel.open().connect(deaf.getLocalAddress()).get());
    }

    static void datagrams() throws Exception {
        DatagramChannel a = DatagramChannel.open().bind(ANY_PORT), b = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT);
        ByteBuffer small = ByteBuffer.allocate(4);
        show("cut short", () -> a.send(ByteBuffer.allocate(9), b.getLocalAddress()) + " " + b.receive(small).equals(a.getLocalAddress()) + " " + small.position());
        show("empty", () -> a.send(ByteBuffer.allocate(0), b.getLocalAddress()) + " " + (b.receive(small.clear()) != null) + " " + small.position());
        show("too long", () -> b.send(ByteBuffer.allocate(70000), a.getLocalAddress()));
        show("connected", () -> {
            a.connect(b.getLocalAddress());
            b.connect(a.getLocalAddress());
            return a.write(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(2)}) + " " + b.read(small.clear());
        });
        show("disconnected", () -> {
            var before = a.getLocalAddress();
            a.disconnect().configureBlocking(false);
            return a.getLocalAddress().equals(before) + " " + a.receive(small.clear());
        });
        show("multicast options", () -> b.getOption(IP_MULTICAST_TTL) + " " + b.setOption(IP_MULTICAST_TTL, 200).getOption(IP_MULTICAST_TTL)
            + " " + b.setOption(IP_MULTICAST_LOOP, false).getOption(IP_MULTICAST_LOOP));
    }

    static void local() throws Exception {
        Path dir = Files.createTempDirectory("sockets"), name = dir.resolve("s");
        var address = UnixDomainSocketAddress.of(name);
        show("no such path", () -> SocketChannel.open(address));
        show("long path", () -> SocketChannel.open(UnixDomainSocketAddress.of(dir.resolve("x".repeat(200)))));
        var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
        show("path in use", () -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address));
        show("local", () -> {
            try (var c = SocketChannel.open(address); var s = server.accept()) {
                return server.getLocalAddress().equals(address) + " [" + s.getRemoteAddress() + "] " + c.write(ByteBuffer.allocate(3)) + " "
                    + s.read(ByteBuffer.allocate(9)) + " " + s.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(dir));
            }
        });
        Files.delete(name);
        Files.delete(dir);
    }
}
