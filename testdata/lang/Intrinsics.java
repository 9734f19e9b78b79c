// The library methods that compiled code does by itself give what their bytecode and natives give:
// every length and overlap around the size of a vector, and the exceptions.
// @flags -Xmx32m -Xmn2m
// @tags core
import java.lang.invoke.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.function.LongUnaryOperator;

public class Intrinsics {
    static final Random random = new Random(7);

    static void digest(String name, int rounds, LongUnaryOperator round) {
        long digest = 0;
        for (int i = 0; i < rounds; i++) {
            try {
                digest = digest * 31 + round.applyAsLong(i);
            } catch (RuntimeException e) {
                digest = digest * 31 + e.getClass().getName().hashCode();
            }
        }
        System.out.println(name + " " + digest);
    }

    static byte[] bytes(int length, int bound) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) bytes[i] = (byte) random.nextInt(bound);
        return bytes;
    }

    static void copy(Object from, Object to, int length) {
        int n = random.nextInt(length + 2) - 1, room = Math.max(length - n, 0) + 2;
        System.arraycopy(from, random.nextInt(room), to, random.nextInt(room) - (random.nextInt(50) == 0 ? 1 : 0), n);
    }

    static long operand() { return random.nextInt(9) == 0 ? new long[] {0, -1, Long.MIN_VALUE, Integer.MIN_VALUE}[random.nextInt(4)] : random.nextLong() >> random.nextInt(64); }

    static class Sheep implements Cloneable {
        long weight;
        final byte age;
        final String name;

        Sheep(long n) {
            weight = n << 33;
            age = (byte) n;
            name = "s" + n;
        }

        Sheep twin() {
            try {
                return (Sheep) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    volatile int count;
    Object item;
    static final VarHandle COUNT, ITEM;
    static final MethodHandle MAX;

    static {
        try {
            COUNT = MethodHandles.lookup().findVarHandle(Intrinsics.class, "count", int.class);
            ITEM = MethodHandles.lookup().findVarHandle(Intrinsics.class, "item", Object.class);
            MAX = MethodHandles.insertArguments(MethodHandles.lookup().findStatic(Math.class, "max", MethodType.methodType(long.class, long.class, long.class)), 0, 9L);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        digest("copy bytes", 6000, i -> {
            byte[] a = bytes((int) i % 150, 256), b = i % 3 == 0 ? a.clone() : a;
            copy(a, b, a.length);
            return Arrays.hashCode(b);
        });
        digest("copy wider elements", 3000, i -> {
            long[] longs = random.longs(i % 20).toArray();
            char[] chars = Arrays.toString(longs).toCharArray();
            copy(longs, i % 97 == 0 ? chars : longs, longs.length);
            copy(chars, chars, chars.length);
            return Arrays.hashCode(longs) + Arrays.hashCode(chars);
        });
        Object[] old = new Object[400];
        System.gc();
        digest("copy references", 3000, i -> {
            String[] young = new String[400];
            for (int n = 0; n < young.length; n += 37) young[n] = "s" + i + n;
            copy(i % 101 == 0 ? new int[400] : young, old, 400);
            copy(old, i % 5 == 0 ? new Integer[400] : old, 400);
            return Arrays.hashCode(old);
        });
        digest("strings", 6000, i -> {
            byte[] a = bytes((int) i % 100, i % 2 == 0 ? 128 : 130), b = a.clone();
            if (b.length > 0 && i % 3 == 0) b[random.nextInt(b.length)]++;
            String s = new String(a, StandardCharsets.ISO_8859_1), t = new String(b, StandardCharsets.ISO_8859_1);
            char[] chars = new char[a.length + 3];
            s.getChars(a.length / 5, a.length, chars, random.nextInt(5));
            return (s.equals(t) ? 1 : 0) + 3 * s.indexOf(random.nextInt(140), random.nextInt(110) - 5) + Arrays.hashCode(chars)
                    + new String(a, a.length / 3, a.length / 2, StandardCharsets.UTF_8).hashCode() + s.getBytes(StandardCharsets.UTF_8).length;
        });
        digest("bits", 6000, i -> {
            long x = operand(), y = operand();
            return Long.bitCount(x) + 3 * Integer.bitCount((int) x) + 5 * Long.numberOfLeadingZeros(x) + 7 * Integer.numberOfLeadingZeros((int) x)
                    + 11 * Long.numberOfTrailingZeros(y) + 13 * Integer.numberOfTrailingZeros((int) y) + Long.reverseBytes(x) + Integer.reverseBytes((int) y)
                    + Math.multiplyHigh(x, y) + Math.abs(x) + Math.abs((int) y) + Math.min(x, y) + Math.max((int) x, (int) y)
                    + Double.doubleToLongBits(Math.abs(Double.longBitsToDouble(x))) + Float.floatToIntBits(Math.abs(Float.intBitsToFloat((int) y)))
                    + Double.doubleToLongBits(Math.sqrt(x) + Math.min(-0.0, (double) y));
        });
        digest("division by constants", 6000, i -> {
            long x = operand();
            int n = (int) x;
            return x / 3 + x % 7 + x / 1024 + x % 4096 + x / 1_000_000_007L + x / Long.MAX_VALUE + x % 10 + n / 3 + n % 7 + n / 2 + n % 64 + n / Integer.MAX_VALUE;
        });
        ByteBuffer[] buffers = {ByteBuffer.allocate(64), ByteBuffer.allocateDirect(64).order(ByteOrder.LITTLE_ENDIAN)};
        digest("buffers", 6000, i -> {
            ByteBuffer b = buffers[(int) i & 1];
            b.putLong(random.nextInt(58), operand()).putShort(random.nextInt(62), (short) i).putFloat(8, i).put(3, (byte) i);
            return b.getInt(random.nextInt(62)) + b.getChar(5) + b.getShort(9) + b.get(7) + Double.doubleToLongBits(b.getDouble(16));
        });
        Intrinsics holder = new Intrinsics();
        AtomicLong wide = new AtomicLong();
        AtomicReference<String> text = new AtomicReference<>("");
        System.gc();
        digest("atomics and handles", 30_000, i -> {
            text.compareAndSet(i % 3 == 0 ? text.get() : "other", "t" + i);
            Object before = ITEM.getAndSet(holder, new int[] {(int) i, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
            try {
                return wide.getAndAdd(-i) + wide.compareAndExchange(i, 5) + text.get().hashCode() + (int) COUNT.getAndAdd(holder, 3)
                        + (COUNT.compareAndSet(holder, 300, -7) ? 1 : 0) + ((int[]) before)[0] + (long) MAX.invokeExact(i % 20);
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        });
        digest("fill", 6000, i -> {
            int n = (int) i % 70;
            byte[] bytes = new byte[n];
            char[] chars = new char[n];
            int[] ints = i % 500 == 499 ? null : new int[n];
            long[] longs = new long[n];
            Arrays.fill(bytes, (byte) i);
            Arrays.fill(chars, (char) -i);
            Arrays.fill(ints, (int) operand());
            Arrays.fill(longs, operand());
            return Arrays.deepHashCode(new Object[] {bytes, chars, ints, longs}) + (new String(bytes, 0).equals(new String(bytes.clone(), 0)) ? 1 : 0);
        });
        Class<?>[] types = {Object.class, String.class, Number.class, List.class, int.class, int[].class, Object[].class, void.class};
        digest("clones and reflective arrays", 9000, i -> {
            Class<?> type = types[(int) i % 8];
            Sheep original = new Sheep(i), dolly = original.twin();
            String[] names = {"a", "b" + i}, copy = names.clone();
            original.weight++;
            names[0] = null;
            Object array = java.lang.reflect.Array.newInstance(type, (int) i % 23 - 1);
            return dolly.weight + dolly.age + dolly.name.hashCode() + Arrays.hashCode(copy) + array.getClass().getName().hashCode()
                    + java.lang.reflect.Array.getLength(array) + (type.isArray() ? 1 : 0) + MethodHandles.lookup().lookupClass().getName().length()
                    + (type.isInstance(new Object[] {"s", 1, array, List.of(), null}[(int) i % 5]) ? 2 : 0);
        });
        Object[] things = {"s", 1, new int[0], new String[0], null, new ArrayList<>()};
        digest("classes and hashes", 6000, i -> {
            Object o = things[(int) i % 6];
            int same = o == null ? System.identityHashCode(o) : System.identityHashCode(o) - System.identityHashCode(o);
            return same + (CharSequence.class.isInstance(o) ? 1 : 0) + (o instanceof Object[] ? 2 : 0) + (o instanceof Comparable<?>[] ? 4 : 0)
                    + (o.getClass().isArray() ? 8 : 0) + Number.class.cast(i % 4 == 0 ? o : 5).intValue() + Objects.checkIndex((int) i % 9 - 1, 7);
        });
    }
}
