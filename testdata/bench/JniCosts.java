// What crossing into C and back costs. Each figure is the mean of the last of three rounds.
// @flags -Xmx64m
// @tags native
import java.util.Locale;
import java.util.function.IntUnaryOperator;

public class JniCosts {
    int count = 1;

    static native void prepare();
    static native void empty();
    native int field();
    native int back(int n);
    static native int critical(byte[] array);

    int next(int n) {
        return n + 1;
    }

    static void time(String kind, int calls, IntUnaryOperator loop) {
        long start = 0, sum = 0;
        for (int round = 0; round < 3; round++) {
            start = System.nanoTime();
            sum += loop.applyAsInt(calls);
        }
        System.err.printf(Locale.ROOT, "call %s %.1fns%n", kind, (System.nanoTime() - start) / (double) calls);
        System.out.println(kind + " " + sum);
    }

    static IntUnaryOperator holding(byte[] array) {
        return n -> {
            int sum = 0;
            for (int i = 0; i < n; i++) sum += critical(array);
            return sum;
        };
    }

    public static void main(String[] args) {
        System.loadLibrary("JniCosts");
        prepare();
        JniCosts costs = new JniCosts();
        time("empty", 2_000_000, n -> {
            for (int i = 0; i < n; i++) empty();
            return n;
        });
        time("GetIntField", 500_000, n -> {
            int sum = 0;
            for (int i = 0; i < n; i++) sum += costs.field();
            return sum;
        });
        time("CallIntMethod", 500_000, n -> {
            int sum = 0;
            for (int i = 0; i < n; i++) sum = costs.back(sum);
            return sum;
        });
        time("critical,1K", 200_000, holding(new byte[1 << 10]));
        time("critical,1M", 500, holding(new byte[1 << 20]));
    }
}
