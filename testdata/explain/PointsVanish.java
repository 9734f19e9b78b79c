// The loop makes five million points, so why is there hardly a collection?
// A point never leaves the loop, so compiled code keeps its fields in registers. The milestones are stored, and stay.
// @flags -Xms64m -Xmx64m
// @says scalar-replaced {point}
// @never scalar-replaced {milestone}
// @tags core optimizer
public class PointsVanish {
    record Point(int x, int y) {}

    static Point milestone;

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 5_000_000; i++) {
            Point p = new Point(i, i + 1); // site point
            sum += p.y() - p.x();
            if (i % 100 == 0) milestone = new Point(i, 0); // site milestone
        }
        System.out.println(sum);
    }
}
