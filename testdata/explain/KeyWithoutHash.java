// There are only fifty routes, so why does the cache of fares never stop growing?
// The key has equals() but no hashCode(), so every look-up misses and adds an entry.
// @flags -Xms64m -Xmx64m
// @says growing fares {fare}
// @never growing stations
import java.util.HashMap;
import java.util.Map;

public class KeyWithoutHash {
    static class Route {
        final int from, to;

        Route(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public boolean equals(Object o) {
            return o instanceof Route r && r.from == from && r.to == to;
        }
    }

    final Map<Route, double[]> fares = new HashMap<>();
    final Map<Integer, String> stations = new HashMap<>();
    byte[] ticket;

    double quote(int from, int to) {
        stations.computeIfAbsent(from, n -> "station " + n);
        ticket = new byte[4000];
        return fares.computeIfAbsent(new Route(from, to), r -> new double[] {r.from + 1, r.to + 2, 3})[0]; // site fare
    }

    public static void main(String[] args) {
        KeyWithoutHash office = new KeyWithoutHash();
        double total = 0;
        for (int i = 0; i < 50_000; i++) total += office.quote(i % 10, i % 5);
        System.out.println(total);
    }
}
