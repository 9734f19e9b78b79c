import java.util.List;
import java.util.TreeSet;

/** Prints what the launcher gave it. */
public class Echo {
    public static void main(String[] args) {
        System.out.println("args " + List.of(args));
        System.out.println("path " + System.getProperty("java.class.path"));
        for (String key : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            if (key.startsWith("test.")) System.out.println(key + " is [" + System.getProperty(key) + "]");
        }
    }
}

class 回声 extends Echo {}

class NoMain {}

class InstanceMain {
    public void main(String[] args) {}
}

class Twice {
    static String of(String n) { return "= " + new java.math.BigInteger(n).shiftLeft(1); }
}
