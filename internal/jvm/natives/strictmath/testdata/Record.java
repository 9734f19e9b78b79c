import java.lang.reflect.Method;

/** Prints digests.txt: java Record.java 20000. The inputs are those of strictmath_test.go. */
public class Record {
    static final double[] EDGES = {
        0, Double.MIN_NORMAL, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN, 0x1p-57, 0x1p-55, 0x1p-54, 0x1p-29,
        0x1p-28, 0x1p-27, 0.2928932188134524, 0.3, 0.34657359027997264, 0.41421356237309503, 0.4375, 0.5, 0.6744, 0.6875,
        0.7071067811865476, 0.78125, 0.7853981633974483, 0.975, 1, 1.0397207708399179, 1.1875, 1.38, 1.4142135623730951, 1.42, 2,
        2.356194490192345, 2.4375, 3, 22, 38.816242111356935, 709.782712893384, 710.4758600739439, 1647099.3291652855,
        0x1p53, 0x1p66, 0x1.6ac5b262ca1ffp849,
    };
    static long state;

    static long next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state ^ state >>> 29;
    }

    static double nudge(double x, int bits) {
        double y = Double.longBitsToDouble(Double.doubleToLongBits(x) + (next() >> 63 - bits));
        return next() < 0 ? -y : y;
    }

    static double input(String range) {
        return switch (range) {
            case "any" -> Double.longBitsToDouble(next());
            case "unit" -> next() * 0x1p-63;
            case "tens" -> next() * 0x1p-57;
            case "scaled" -> Math.scalb((double) next(), (int) (next() >>> 57) - 127);
            case "quadrants" -> nudge((next() >>> 24 + (next() >>> 1) % 40) * (Math.PI / 2), (int) (next() >>> 59));
            case "edges" -> nudge(EDGES[(int) ((next() >>> 1) % EDGES.length)], 1);
            default -> nudge(EDGES[(int) ((next() >>> 1) % EDGES.length)], 34);
        };
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        for (String name : "sin cos tan asin acos atan atan2 sinh cosh tanh log log10 log1p expm1 sqrt IEEEremainder".split(" ")) {
            boolean binary = name.equals("atan2") || name.equals("IEEEremainder");
            Method m = binary ? StrictMath.class.getMethod(name, double.class, double.class) : StrictMath.class.getMethod(name, double.class);
            for (String range : "any unit tens scaled quadrants edges near".split(" ")) {
                long digest = 0;
                state = 1;
                for (int i = 0; i < count; i++) {
                    double y = (double) (binary ? m.invoke(null, input(range), input(range)) : m.invoke(null, input(range)));
                    digest = Long.rotateLeft(digest, 5) * 31 + Double.doubleToLongBits(y);
                }
                System.out.printf("%s %s %d %x\n", name, range, count, digest);
            }
        }
    }
}
