// Strings and arrays fill the heap. Could they be shared?
// No. The names all differ, the states are shared already, and the buffers only wait to be written.
// @flags -Xms128m -Xmx128m
// @says DifferentWords.names {name}
// @never duplicates
// @never oversized
// @never growing
// @tags core
public class DifferentWords {
    static final String[] names = new String[200_000], states = new String[200_000];
    static final byte[][] buffers = new byte[160][];

    public static void main(String[] args) {
        for (int i = 0; i < buffers.length; i++) (buffers[i] = new byte[64 * 1024])[0] = 1;
        for (int i = 0; i < names.length; i++) {
            names[i] = Integer.toString(1_000_000 + i); // site name
            states[i] = Integer.toString(i % 3).intern();
        }
        for (int i = 0; i < 4000; i++) buffers[0] = buffers[1].clone();
        System.out.println(names[7] + states[7]);
    }
}
