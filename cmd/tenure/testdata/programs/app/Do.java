/** Does what its first argument says. */
public class Do {
    static Object garbage;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "tool" -> org.demo.Tool.main(args);
            case "assert" -> System.out.println("Do " + Do.class.desiredAssertionStatus() + ", Tool " + org.demo.Tool.asserts());
            case "open" -> System.out.println("open " + Integer.class.getDeclaredField("value").trySetAccessible());
            case "max" -> System.out.println("max " + Runtime.getRuntime().maxMemory() / 1024 + "K");
            case "cat" -> System.in.transferTo(System.out);
            case "exit" -> System.exit(Integer.parseInt(args[1]));
            case "yes" -> {
                while (!System.out.checkError()) System.out.println("y");
                System.err.println("nobody reads");
            }
            case "sleep" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                System.out.println("asleep");
                Thread.sleep(60_000);
            }
            case "collect" -> {
                System.gc();
                for (int i = 0; i < 12_000; i++) garbage = new byte[1000];
            }
            case "exhaust" -> garbage = new byte[100 << 20];
            case "boot" -> System.out.println(org.demo.Tool.class.getClassLoader() + " " + org.demo.Tool.class.getPackage()
                + " " + (org.demo.Tool.class.getResource("Tool.class") != null));
            case "load" -> System.loadLibrary(args[1]);
            case "corrupt" -> {
                var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                Object[] holder = {null};
                ((sun.misc.Unsafe) field.get(null)).putInt(holder, sun.misc.Unsafe.ARRAY_OBJECT_BASE_OFFSET, 1 << 30);
                System.out.println(holder[0].toString());
            }
            default -> throw new UnsupportedOperationException(args[0]);
        }
    }
}
