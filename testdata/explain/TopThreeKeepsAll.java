// The history keeps three hits of each search, so why does it take 20K for each?
// subList() is a view, and keeps the whole list of hits alive.
// @flags -Xms64m -Xmx64m
// @says growing history {hit}
// @says growing SubList
// @never growing: {page}
import java.util.ArrayList;
import java.util.List;

public class TopThreeKeepsAll {
    record Hit(long document, double score, long offset) {}

    static final List<List<Hit>> history = new ArrayList<>();
    static byte[] page;

    static List<Hit> search(int query) {
        List<Hit> hits = new ArrayList<>();
        for (int i = 0; i < 450; i++) hits.add(new Hit(query + i, 1.0 / (i + 1), i)); // site hit
        return hits.subList(0, 3);
    }

    public static void main(String[] args) {
        for (int q = 0; q < 600; q++) {
            history.add(search(q));
            page = new byte[200_000]; // site page
        }
        System.out.println(history.size());
    }
}
