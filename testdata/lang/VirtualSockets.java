// Virtual threads wait for sockets through the library's poller, and a close wakes them.
// @jdk 21 25
import java.net.*;
import java.util.*;
import java.util.concurrent.*;

public class VirtualSockets {
    public static void main(String[] args) throws Exception {
        InetAddress home = InetAddress.getLoopbackAddress();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            var server = new ServerSocket(0, 50, home);
            var replies = new ArrayList<Future<Integer>>();
            for (int i = 0; i < 20; i++) {
                int sent = i;
                threads.submit(() -> {
                    try (var peer = server.accept()) { peer.getOutputStream().write(2 * peer.getInputStream().read()); }
                    return null;
                });
                replies.add(threads.submit(() -> {
                    try (var client = new Socket(home, server.getLocalPort())) {
                        client.getOutputStream().write(sent);
                        return client.getInputStream().read();
                    }
                }));
            }
            int sum = 0;
            for (var reply : replies) sum += reply.get();
            System.out.println(sum);

            var accept = new FutureTask<>(server::accept);
            Thread waiter = Thread.startVirtualThread(accept);
            while (waiter.getState() != Thread.State.WAITING) Thread.sleep(1);
            server.close();
            try {
                accept.get();
            } catch (ExecutionException e) {
                System.out.println(e.getCause());
            }
        }
    }
}
