// The list has a few kilobytes, so where is the leak? Each Deflater in it keeps zlib's tables.
// @flags -Xmx256m
// @says growing KeptDeflaters.open end()
// @never keeps taking KeptDeflaters.ended
import java.util.*;
import java.util.zip.Deflater;

public class KeptDeflaters {
    static final List<Deflater> open = new ArrayList<>(), ended = new ArrayList<>();
    static volatile Object scratch;

    public static void main(String[] args) {
        for (int i = 0; i < 80; i++) {
            for (int j = 0; j < 100; j++) scratch = new byte[10_000];
            open.add(new Deflater());
            ended.add(new Deflater());
            ended.get(i).end();
        }
        System.out.println(open.size());
    }
}
