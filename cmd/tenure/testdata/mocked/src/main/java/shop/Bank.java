package shop;

public final class Bank {
    public boolean charge(String account, long cents) {
        throw new IllegalStateException("no bank is connected");
    }

    public String name() {
        return "real";
    }
}
