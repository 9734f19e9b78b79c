public class Nepotism {
    static final int MB = 1 << 20;

    static class Holder {
        byte[] child;
    }

    static Holder holder;
    static byte[] scratch;

    public static void main(String[] args) {
        holder = new Holder();
        System.gc(); // moves it to old
        holder.child = new byte[3 * MB];
        holder = null; // both are dead now
        work();
        work(); // but the child is copied
    }

    /** Takes more than half of eden, so each call after the first starts one young collection. */
    static void work() {
        scratch = new byte[9 * MB];
        scratch = null;
    }
}
