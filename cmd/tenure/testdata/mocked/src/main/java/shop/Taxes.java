package shop;

public final class Taxes {
    private Taxes() {}

    public static long on(long cents) {
        return cents > 100_000 ? cents / 4 : cents / 5;
    }
}
