public class Eden {
    static final int KB = 1024;
    static byte[] session, request;

    public static void main(String[] args) {
        session = new byte[300 * KB]; // copied from one survivor space to the other
        for (int i = 0; i < 4000; i++) {
            request = new byte[10 * KB]; // dead as soon as the next is made
        }
        // Only one survivor space counts towards maxMemory().
        long survivor = 48 * KB - Runtime.getRuntime().maxMemory() / KB;
        System.out.println("A tenth of young is 1638K, and a survivor space " + survivor + "K.");
    }
}
