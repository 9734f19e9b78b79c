// @flags -Djava.awt.headless=true -Djava.rmi.server.hostname=127.0.0.1
import java.awt.Color;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.beans.*;
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.rmi.*;
import java.rmi.registry.*;
import java.rmi.server.*;
import java.util.*;
import javax.imageio.ImageIO;
import javax.naming.*;
import javax.naming.ldap.LdapName;

/** Modules that are nearly all Java, but load a native library on the way. */
public class SmallModules {
    public interface Greeter extends Remote {
        String greet(List<String> names) throws RemoteException;
    }

    public static class Bean {
        private Color color;
        public Color getColor() { return color; }
        public void setColor(Color color) { this.color = color; }
    }

    record Loopback(int[] port) implements RMIServerSocketFactory {
        public ServerSocket createServerSocket(int ignored) throws IOException {
            ServerSocket socket = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
            port[0] = socket.getLocalPort();
            return socket;
        }
    }

    public static void main(String[] args) throws Exception {
        Loopback sockets = new Loopback(new int[1]);
        Registry registry = LocateRegistry.createRegistry(0, null, sockets);
        int port = sockets.port()[0];
        Greeter greeter = names -> "hello " + names;
        registry.bind("greeter", UnicastRemoteObject.exportObject(greeter, 0, null, sockets));
        Greeter stub = (Greeter) new InitialContext().lookup("rmi://127.0.0.1:" + port + "/greeter");
        System.out.println(stub.greet(List.of("a", "b")));
        UnicastRemoteObject.unexportObject(greeter, true);
        UnicastRemoteObject.unexportObject(registry, true);
        System.out.println(new LdapName("cn=a,dc=example").getRdns());

        var user = new com.sun.security.auth.module.UnixSystem();
        Path own = Files.createFile(Path.of("own"));
        System.out.println("uid " + (user.getUid() == (int) Files.getAttribute(own, "unix:uid")));
        System.out.println("name " + Objects.requireNonNullElse(user.getUsername(), "?").equals(System.getProperty("user.name")));

        for (PropertyDescriptor p : Introspector.getBeanInfo(Bean.class, Object.class).getPropertyDescriptors()) {
            System.out.println(p.getName() + " " + p.getPropertyType());
        }
        Bean bean = new Bean();
        bean.setColor(Color.ORANGE.darker());
        var xml = new ByteArrayOutputStream();
        try (var encoder = new XMLEncoder(xml)) {
            encoder.writeObject(bean);
        }
        System.out.println(((Bean) new XMLDecoder(new ByteArrayInputStream(xml.toByteArray())).readObject()).getColor());
        System.out.println(new Rectangle(4, 4).intersection(new Rectangle(1, 2, 9, 9)));

        var image = new BufferedImage(3, 2, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(2, 1, 0x80123456);
        var png = new ByteArrayOutputStream();
        ImageIO.write(image, "png", png);
        System.out.printf("%x%n", ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(2, 1));
    }
}
