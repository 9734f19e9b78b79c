/** Calls a native that may block, and so is no leaf. */
public class Yielder {
    static void giveWay() { Thread.yield(); }

    static void often() { for (int i = 0; i < 10; i++) giveWay(); }

    public static void main(String[] args) {
        for (int i = 0; i < 3000; i++) often();
    }
}
