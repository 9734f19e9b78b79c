/**
 * Allocates as its arguments say, and prints the heap's figures after each step.
 *
 * <p>It first levels the heap: whatever the JVM keeps from its start is padded to
 * exactly LEVEL bytes of old. From then on only the steps allocate, so two JVMs
 * with one policy must agree to the byte.
 */
public class Script {
    static final int LEVEL = 2 << 20;
    // A multiple of every MarkSweepAlwaysCompactCount in use, so that the last leaves nothing dead.
    static final int LEVELLING_COLLECTIONS = 8;
    static final int GARBAGE = 0, ARRAY = 1, LIST = 2, DROP = 3, COLLECT = 4;

    static final Runtime runtime = Runtime.getRuntime();
    static final Object[] slots = new Object[16];
    static Object[] errors;
    static int[] words;
    static long[] figures;
    static byte[] padding;

    public static void main(String[] args) throws InterruptedException {
        words = new int[args.length];
        for (int i = 0; i < args.length; i++) words[i] = Integer.parseInt(args[i]);
        int steps = words.length / 4;
        errors = new Object[steps + 1];
        figures = new long[2 * steps];
        level();
        for (int i = 0; i < steps; i++) {
            step(i, words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]);
            figures[2 * i] = runtime.totalMemory();
            figures[2 * i + 1] = used();
        }
        for (int i = 0; i < slots.length; i++) slots[i] = null;
        runtime.gc();
        StringBuilder text = new StringBuilder().append("max ").append(runtime.maxMemory()).append('\n');
        for (int i = 0; i < steps; i++) {
            text.append("step ").append(i).append(" total ").append(figures[2 * i]).append(" used ").append(figures[2 * i + 1]);
            text.append(errors[i] == null ? "\n" : " out of memory\n");
        }
        System.out.print(text);
    }

    static long used() {
        return runtime.totalMemory() - runtime.freeMemory();
    }

    static void level() throws InterruptedException {
        // Resolving a class allocates, so every line runs once beforehand.
        step(0, LIST, 0, 1, 8);
        step(0, ARRAY, 0, 1, 8);
        step(0, DROP, 0, 0, 0);
        step(words.length / 4, ARRAY, 0, 1, Integer.MAX_VALUE);
        used();
        for (int i = 0; i < LEVELLING_COLLECTIONS; i++) {
            Thread.sleep(20); // for the cleaners of what has died
            runtime.gc();
        }
        padding = new byte[(int) (LEVEL - used() - 16)];
        runtime.gc();
        runtime.gc(); // so that the padding does not count towards the size of the next buffer
    }

    static void step(int index, int kind, int slot, int count, int bytes) {
        try {
            switch (kind) {
                case GARBAGE -> { for (int i = 0; i < count; i++) array(bytes); }
                case ARRAY -> slots[slot] = array(bytes);
                case LIST -> { for (int i = 0; i < count; i++) prepend(slot, bytes); }
                case DROP -> slots[slot] = null;
                case COLLECT -> runtime.gc();
                default -> throw new IllegalArgumentException();
            }
        } catch (OutOfMemoryError e) {
            errors[index] = e; // its size is the JVM's own affair, so it must not be freed
        }
    }

    static byte[] array(int bytes) {
        return new byte[bytes];
    }

    static void prepend(int slot, int bytes) {
        Object[] node = new Object[1 + bytes / 4];
        node[0] = slots[slot];
        slots[slot] = node;
    }
}
