// There is no OutOfMemoryError, so why does the program spend all its time in full collections?
// The catalogue takes nearly all of the heap, so each collection finds room for only a few more requests.
// @flags -Xms32m -Xmx32m -Xmn8m
// @says thrashing BarelyFits.catalogue {entry}
// @never premature-promotion
// @never out-of-memory
// @never duplicates
// @tags core generational
public class BarelyFits {
    static final byte[][] catalogue = new byte[430][];
    static byte[] response;

    public static void main(String[] args) {
        for (int i = 0; i < catalogue.length; i++) catalogue[i] = new byte[64 * 1024]; // site entry
        long sent = 0;
        for (int i = 0; i < 20_000; i++) {
            response = new byte[4096];
            sent += response.length;
        }
        System.out.println(sent);
    }
}
