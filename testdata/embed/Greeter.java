public class Greeter {
    static native String lookUp(int id);

    public static String greet(int id) { return "Hello, " + lookUp(id) + "!"; }

    public static void main(String[] args) { System.out.println("Hello, " + args[0] + "!"); }
}
