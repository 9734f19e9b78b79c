// Nothing is left at the end, so why did the loop need ever more memory?
// It remembers every request, and main drops the list just before it exits.
// @flags -Xms64m -Xmx64m
// @says growing seen {request}
import java.util.ArrayList;
import java.util.List;

public class ClearedOnTheWayOut {
    public static void main(String[] args) {
        List<long[]> seen = new ArrayList<>();
        long answered = 0;
        for (int i = 0; i < 40_000; i++) {
            seen.add(new long[50]); // site request
            answered += ("reply " + i).repeat(100).length();
        }
        seen = null;
        System.out.println(answered);
    }
}
