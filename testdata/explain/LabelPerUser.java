// The service has three endpoints, so why does it have thousands of timers?
// The label is the raw path, with the user's number in it, and a registry never forgets a timer.
// @flags -Xms64m -Xmx64m
// @says growing Family.children {buckets}
// @never growing {reply}
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class LabelPerUser {
    static class Timer {
        final long[] buckets = new long[64]; // site buckets
    }

    static class Family {
        final Map<List<String>, Timer> children = new ConcurrentHashMap<>();

        void record(int millis, String... labels) {
            children.computeIfAbsent(List.of(labels), k -> new Timer()).buckets[millis % 64]++;
        }
    }

    static final Map<String, Family> registry = new ConcurrentHashMap<>();
    static byte[] reply;

    static Family family(String name) {
        return registry.computeIfAbsent(name, n -> new Family());
    }

    public static void main(String[] args) {
        for (int i = 0; i < 15_000; i++) {
            reply = new byte[12_000]; // site reply
            family("http").record(i, "GET", "/users/" + i);
            family("sql").record(i, "table" + i % 8);
            family("queue").record(i, "topic" + i % 3);
        }
        System.out.println(family("http").children.size());
    }
}
