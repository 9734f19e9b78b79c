// A thread dump says which class's initializer a thread is waiting for.
import java.lang.management.ManagementFactory;
import javax.management.ObjectName;

public class AwaitedInitializer {
    static final Thread waiter = new Thread(() -> new Slow(), "waiter");

    static String dump() throws Exception {
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
            "threadPrint", new Object[] {null}, new String[] {String[].class.getName()});
    }

    static class Slow {
        static {
            waiter.start();
            try {
                String dump = dump();
                for (int i = 0; i < 500 && !dump.contains("Class initialization"); i++, dump = dump()) Thread.sleep(10);
                System.out.println(dump.lines().anyMatch(line -> line.startsWith("\"waiter\"") && line.contains("in Object.wait()")));
                dump.lines().filter(line -> line.contains("Class initialization")).forEach(System.out::println);
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Slow();
        waiter.join();
    }
}
