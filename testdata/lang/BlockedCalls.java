import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;

/** A thread that waits for the system delays no collection, and is woken by a close, an interrupt or the end of the program. */
public class BlockedCalls {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    interface Waker { void wake(Thread blocked) throws Exception; }

    static Thread block(Runnable call) throws Exception {
        Thread thread = new Thread(call);
        thread.setDaemon(true);
        thread.start();
        // It has been in one native method for a while.
        for (int steady = 0; steady < 3 && thread.isAlive(); Thread.sleep(5)) {
            StackTraceElement[] stack = thread.getStackTrace();
            steady = stack.length > 0 && stack[0].isNativeMethod() && !stack[0].getClassName().startsWith("java.lang") ? steady + 1 : 0;
        }
        return thread;
    }

    static void show(String what, Callable<Object> call, Waker waker) throws Exception {
        var task = new FutureTask<>(call);
        Thread thread = block(task);
        System.gc();
        waker.wake(thread);
        try {
            System.out.println(what + ": " + task.get());
        } catch (ExecutionException e) {
            System.out.println(what + ": " + e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer small = ByteBuffer.allocate(8), huge = ByteBuffer.allocateDirect(32 << 20);
        Pipe closed = Pipe.open(), interrupted = Pipe.open(), full = Pipe.open();
        show("pipe closed", () -> closed.source().read(small), t -> closed.source().close());
        show("pipe interrupted", () -> interrupted.source().read(small), Thread::interrupt);
        show("pipe's reader gone", () -> { while (true) full.sink().write(huge.clear()); }, t -> full.source().close());

        var server = ServerSocketChannel.open().bind(ANY_PORT);
        var reader = SocketChannel.open(server.getLocalAddress());
        var writer = server.accept();
        show("read interrupted", () -> reader.read(small), Thread::interrupt);
        var second = SocketChannel.open(server.getLocalAddress());
        var idle = server.accept();
        show("write cut short", () -> second.write(huge.clear()) < huge.capacity(), t -> second.close());
        var plain = new Socket(ANY_PORT.getAddress(), server.socket().getLocalPort());
        var peer = server.accept();
        show("stream fed", () -> plain.getInputStream().read(), t -> peer.write(ByteBuffer.wrap(new byte[] {42})));
        show("stream closed", () -> plain.getInputStream().read(), t -> plain.close());
        show("accept closed", server::accept, t -> server.close());
        var listener = new ServerSocket(0, 1, ANY_PORT.getAddress());
        show("plain accept closed", listener::accept, t -> listener.close());
        var datagrams = DatagramChannel.open().bind(ANY_PORT);
        show("receive interrupted", () -> datagrams.receive(small), Thread::interrupt);
        var selector = Selector.open();
        show("select woken", selector::select, t -> selector.wakeup());
        show("select interrupted", selector::select, Thread::interrupt);

        Path dir = Files.createTempDirectory("blocked"), fifo = dir.resolve("fifo");
        new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor();
        var channel = FileChannel.open(fifo, StandardOpenOption.READ, StandardOpenOption.WRITE);
        show("named pipe interrupted", () -> channel.read(small), Thread::interrupt);
        show("named pipe opened", () -> { try (var in = new FileInputStream(fifo.toFile())) { return in.read(); } }, t -> Files.write(fifo, new byte[] {7}));

        // These still wait when the program ends.
        block(new FutureTask<>(() -> new FileInputStream(fifo.toFile())));
        block(new FutureTask<>(() -> Pipe.open().source().read(small)));
        block(new FutureTask<>(() -> new ServerSocket(0, 1, ANY_PORT.getAddress()).accept()));
        block(new FutureTask<>(selector::select));
        Files.delete(fifo);
        Files.delete(dir);
        writer.close();
        idle.close();
    }
}
