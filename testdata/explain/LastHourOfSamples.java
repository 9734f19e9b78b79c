// Each sensor appends a sample at every tick, so will the monitor run out of memory?
// No: each keeps a window of 3600 ticks, which is full after a third of the run.
// @flags -Xms96m -Xmx96m
// @says LastHourOfSamples.sensors
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

public class LastHourOfSamples {
    static class Sensor {
        final TreeMap<Integer, double[]> window = new TreeMap<>();

        void sample(int tick) {
            window.put(tick, new double[] {tick, tick * 0.5, tick * 0.25, 1});
            if (window.firstKey() <= tick - 3600) window.pollFirstEntry();
        }
    }

    static final List<Sensor> sensors = new ArrayList<>();
    static byte[] packet;

    public static void main(String[] args) {
        for (int i = 0; i < 12; i++) sensors.add(new Sensor());
        for (int tick = 0; tick < 11_000; tick++) {
            packet = new byte[20_000];
            for (Sensor sensor : sensors) sensor.sample(tick);
        }
        System.out.println(sensors.get(0).window.size());
    }
}
