// Netty's epoll transport on loopback: an echo server, pooled direct buffers, and a file sent by the kernel.
// @flags -Xmx128m
// @maven io.netty:netty-common:4.1.118.Final io.netty:netty-buffer:4.1.118.Final io.netty:netty-resolver:4.1.118.Final
// @maven io.netty:netty-transport:4.1.118.Final io.netty:netty-transport-native-unix-common:4.1.118.Final
// @maven io.netty:netty-transport-classes-epoll:4.1.118.Final
// @maven io.netty:netty-transport-native-epoll:4.1.118.Final:linux-x86_64 io.netty:netty-transport-native-epoll:4.1.118.Final:linux-aarch_64
import io.netty.bootstrap.*;
import io.netty.buffer.*;
import io.netty.channel.*;
import io.netty.channel.epoll.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.CRC32;

public class NettyEpoll {
    @ChannelHandler.Sharable
    static class Echo extends ChannelInboundHandlerAdapter {
        public void channelRead(ChannelHandlerContext context, Object message) {
            context.writeAndFlush(message);
        }
    }

    static class Sum extends SimpleChannelInboundHandler<ByteBuf> {
        final CompletableFuture<Long> result = new CompletableFuture<>();
        final CRC32 sum = new CRC32();
        long missing;

        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
            sum.update(bytes.nioBuffer());
            if ((missing -= bytes.readableBytes()) == 0) result.complete(sum.getValue());
        }
    }

    public static void main(String[] args) throws Exception {
        Epoll.ensureAvailability();
        byte[] data = new byte[2 << 20];
        new Random(1).nextBytes(data);
        Path file = Files.write(Path.of("data"), data);
        EventLoopGroup loops = new EpollEventLoopGroup(2);
        Channel server = new ServerBootstrap().group(loops).channel(EpollServerSocketChannel.class).childHandler(new Echo())
                .bind(InetAddress.getLoopbackAddress(), 0).sync().channel();
        List<Sum> sums = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            Sum sum = new Sum();
            sum.missing = 2L * data.length;
            sums.add(sum);
            Channel client = new Bootstrap().group(loops).channel(EpollSocketChannel.class).option(ChannelOption.TCP_NODELAY, true)
                    .handler(sum).connect(server.localAddress()).sync().channel();
            for (int at = 0; at < data.length; at += 4096) client.writeAndFlush(Unpooled.wrappedBuffer(data, at, 4096));
            client.writeAndFlush(new DefaultFileRegion(file.toFile(), i, data.length - i));
            client.writeAndFlush(Unpooled.wrappedBuffer(data, 0, i));
        }
        for (Sum sum : sums) System.out.println(sum.result.get(200, TimeUnit.SECONDS));
        server.close().sync();
        System.out.println(loops.shutdownGracefully(0, 10, TimeUnit.SECONDS).sync().isSuccess());
    }
}
