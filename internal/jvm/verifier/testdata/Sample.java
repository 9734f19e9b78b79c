import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/** A little of every kind of instruction, to be damaged. It uses nothing that version 49 lacks. */
class Sample<T> extends AbstractList<T> implements Cloneable, Serializable {
    static final long LIMIT = 1L << 40;
    static final String NAME = "sample";
    static int count;
    long total;
    double mean;
    Object[] items;

    Sample(int n) { items = new Object[n > 0 ? n : 1]; }
    Sample(boolean b) { this(b ? 1 : new StringBuilder(b ? "x" : NAME).length()); }

    @Override public int size() { return items.length + modCount; }
    @Override @SuppressWarnings("unchecked") public T get(int i) { return (T) items[i]; }
    @Override protected Object clone() throws CloneNotSupportedException { return items == null ? super.clone() : items.clone(); }
    @Deprecated long add(long n, float f) { mean = (total += n) / (double) f; return total++ >>> count; }

    static double arrays(int n, byte[] b, char[] c, short[] s, boolean[] z) {
        long[][] grid = new long[n][n];
        float[] f = {1, 2};
        double[] d = new double[n];
        for (int i = 0; i < n; i++) {
            d[i] += grid[i][0]++ * f[i & 1] - (b[i] ^= c[i]) % s[i];
            z[i] = d[i] > f[0] || grid[i][i] == LIMIT;
        }
        return -d[0];
    }

    static int switches(int k, Object o) {
        switch (k) { case 1: k += 300; case 2: break; case 3: return -k; default: k = 7; }
        switch (k) { case 10: return 1; case 1000: return o instanceof String ? ((String) o).length() : 0; }
        return (byte) k;
    }

    static Object joins(boolean b, List<String> list) {
        AbstractList<String> l = b ? new ArrayList<String>() : new LinkedList<String>();
        Number[] numbers = b ? new Integer[1] : new Long[2];
        Serializable s = b ? new int[0] : NAME;
        list.add(l.get(numbers[0].intValue()));
        return s == list ? Sample.class : null;
    }

    int guarded(Runnable r) {
        int state = 0;
        try {
            synchronized (this) { r.run(); removeRange(0, state = 1); }
        } catch (IllegalStateException | ArithmeticException e) {
            throw new Error(e);
        } finally {
            count += state;
        }
        return state;
    }
}
