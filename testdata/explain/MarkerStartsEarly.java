// Why does the incremental collector start while a quarter of the heap is free?
// It marks while the program runs on, and that room has to last until it has finished.
// @flags -Xms32m -Xmx32m
// @tenure -XX:Collector=incremental
// @says occupancy {message}
// @never heap-full
// @never growing
public class MarkerStartsEarly {
    public static void main(String[] args) {
        int[][] recent = new int[1000][];
        for (int i = 0; i < 200_000; i++) recent[i % recent.length] = new int[250]; // site message
        System.out.println(recent[0].length);
    }
}
