// The remainder of floats is exact, whatever the sizes and signs, also once it is compiled.
// @tags core
import java.util.Random;

public class Remainders {
    static final double[] ODD = {0, -0.0, 1, -1, 0.1, 0.3, 3, 360, 0x1p52, 0x1p53, 0x1p53 + 2, 1e300, Double.MIN_VALUE, Double.MIN_NORMAL,
        Double.MAX_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};

    static long bits(double x, double y) {
        return Double.doubleToLongBits(x % y) * 31 + Float.floatToIntBits((float) x % (float) y) + Double.doubleToLongBits(x % 2.5);
    }

    public static void main(String[] args) {
        Random random = new Random(7);
        long any = 0, nearMultiples = 0, odd = 0;
        for (int i = 0; i < 60_000; i++) {
            double y = Math.scalb(random.nextDouble() - 0.5, random.nextInt(40) - 20), multiple = y * (random.nextLong() >> random.nextInt(64));
            any = any * 33 + bits(Math.scalb(random.nextDouble() - 0.5, random.nextInt(80) - 20), y);
            nearMultiples = nearMultiples * 33 + bits(multiple, y) + bits(Math.nextDown(multiple), y) + bits(Math.nextUp(multiple), y);
            odd = odd * 33 + bits(ODD[i % ODD.length], ODD[i / ODD.length % ODD.length]);
        }
        System.out.println(any + " " + nearMultiples + " " + odd);
    }
}
