// C may replace a final static. Compiled code may then go on with the old object or the new, but not mix them up.
public class JniFinalStatic {
    static final int[] NUMBERS = {1, 2, 3};
    static final Object TEXT = new StringBuilder("old");

    static native void replace(int[] numbers, Object text);

    static String describe() { return NUMBERS.length + " " + NUMBERS[NUMBERS.length - 1] + ", " + TEXT.toString(); }

    public static void main(String[] args) {
        System.loadLibrary("JniFinalStatic");
        for (int i = 0; i < 30_000; i++) describe();
        replace(new int[] {9}, 42);
        String now = describe();
        System.out.println(now.matches("(3 3|1 9), (old|42)") ? "whole" : now);
    }
}
