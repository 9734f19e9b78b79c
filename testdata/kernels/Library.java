import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.math.*;
import java.nio.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.regex.*;

/** Idioms of the class library, one to a kernel. */
public class Library {
    static final int[] INTS = new Random(1).ints(4096, 0, 1000).toArray();
    static final double[] DOUBLES = new Random(2).doubles(4096, -100, 100).toArray();
    static final String[] WORDS = Arrays.stream(INTS).mapToObj(n -> "word" + n).toArray(String[]::new);
    static Object sink;

    // Numbers

    public static long rounding() {
        double sum = 0;
        for (double d : DOUBLES) sum += Math.floor(d) + Math.ceil(d * 3) + Math.rint(d * 5) + Math.round(d * 7) + Math.round((float) d);
        return (long) sum;
    }
    public static long floatExtremes() {
        double sum = 0;
        for (int i = 1; i < DOUBLES.length; i++) {
            double a = DOUBLES[i - 1], b = DOUBLES[i];
            sum += Math.max(a, b) + Math.min((float) a, (float) b) + Math.signum(a) + Math.copySign(a, b);
        }
        return (long) sum;
    }
    public static long trigonometry() { double sum = 0; for (double d : DOUBLES) sum += Math.cos(d) + Math.sin(d / 64) + Math.tan(d); return (long) sum; }
    public static long rareFunctions() {
        double sum = 0;
        for (double d : DOUBLES) sum += Math.atan2(d, 3) + Math.log10(d * d) + Math.tanh(d / 30) + Math.acos(d / 100) + Math.cbrt(d) + Math.hypot(d, 2);
        return (long) sum;
    }
    public static long squares() { double sum = 0; for (double d : DOUBLES) sum += Math.sqrt(Math.pow(d, 2) + Math.pow(d - 1, 2)); return (long) sum; }
    public static long floatRemainder() { double sum = 0; for (double d : DOUBLES) sum += d * 1000 % 360; return (long) sum; }
    public static long exactArithmetic() {
        long sum = 0;
        for (int n : INTS) sum = Math.addExact(sum, Math.multiplyExact(sum & 0xffffffffffL, (long) Math.multiplyExact(n, 3)) >> 20) + Math.floorMod(n - 500, 7);
        return sum;
    }
    public static long unsigned() {
        long sum = 1;
        for (int n : INTS) {
            long x = n * 0x9e3779b97f4a7c15L;
            sum += Long.remainderUnsigned(x, n + 1) + Integer.divideUnsigned((int) x, n + 1) + Long.compareUnsigned(x, sum) + Long.rotateLeft(x, 7) + Integer.reverse(n);
        }
        return sum;
    }
    public static long random() {
        Random random = new Random(5);
        SplittableRandom splittable = new SplittableRandom(5);
        double sum = 0;
        for (int i = 0; i < 4096; i++) sum += random.nextInt(100) + random.nextGaussian() + splittable.nextDouble();
        return (long) sum;
    }
    public static long boxing() {
        long sum = 0;
        for (int n : INTS) { Integer boxed = n; Long wide = boxed + 1L; sum += Optional.of(wide).map(x -> x * 2).filter(x -> x > 9).orElse(0L); }
        return sum;
    }
    static final BigInteger LARGE = new BigInteger(2048, new Random(3)), SMALL = new BigInteger(256, new Random(4));
    public static long bigMultiply() { long sum = 0; for (int i = 0; i < 50; i++) sum += LARGE.multiply(LARGE.add(SMALL)).pow(2).shiftRight(77).longValue(); return sum; }
    public static long bigDivide() { long sum = 0; for (int i = 0; i < 200; i++) sum += LARGE.divide(SMALL).longValue() + SMALL.multiply(SMALL).mod(SMALL.flipBit(i)).longValue(); return sum; }
    public static long factorial() { BigInteger f = BigInteger.ONE; for (int i = 2; i < 1500; i++) f = f.multiply(BigInteger.valueOf(i)); return f.toString().hashCode(); }
    public static long smallModPow() { return SMALL.modPow(SMALL.shiftRight(3), SMALL.flipBit(200).setBit(0)).longValue() + SMALL.modPow(BigInteger.valueOf(65537), LARGE.setBit(0)).longValue(); }
    public static long money() {
        BigDecimal sum = BigDecimal.ZERO, rate = new BigDecimal("1.0725");
        for (int n : INTS) sum = sum.add(BigDecimal.valueOf(n, 2).multiply(rate).setScale(2, RoundingMode.HALF_EVEN));
        return sum.divide(rate, MathContext.DECIMAL128).hashCode();
    }

    // Text

    public static long printDoubles() { long sum = 0; for (int i = 0; i < 1000; i++) sum += (long) Double.parseDouble(Double.toString(DOUBLES[i])); return sum; }
    public static long printIntegers() { long sum = 0; for (int n : INTS) sum += Integer.parseInt(Integer.toString(n * 7919)) + Long.toHexString(n).length(); return sum; }
    public static long joinStrings() { long sum = 0; for (String word : WORDS) sum += ((String) (sink = "<" + word + " class=\"" + word + "\">")).length(); return sum; }
    public static long joinWide() { long sum = 0; for (int n : INTS) sum += ((String) (sink = "第" + n + "行：" + WORDS[n])).length(); return sum; }
    public static long joinObjects() { long sum = 0; for (int n : INTS) sum += ((String) (sink = Integer.valueOf(n) + "/" + Day.ALL[n % 7] + (n > 9))).length(); return sum; }
    public static long builderChain() {
        long sum = 0;
        for (int n : INTS) sum += ((String) (sink = new StringBuilder().append("row ").append(n).append(": ").append(WORDS[n]).append('.').toString())).length();
        return sum;
    }
    public static long stringBuffer() { StringBuffer text = new StringBuffer(); for (int n : INTS) text.append(WORDS[n]).append(' ').append(n); return text.length(); }
    static final Pattern MAIL = Pattern.compile("(\\w+)@([a-z]+)\\.(com|org)");
    static final String LETTERS = "write to word77@example.org, or to nobody at all; ".repeat(100);
    public static long regex() { long sum = 0; for (Matcher m = MAIL.matcher(LETTERS); m.find(); ) sum += m.group(2).length(); return sum + LETTERS.split("[ ,;]+").length; }
    record Point(int x, long y, String name) {}
    public static long records() {
        Set<Point> seen = new HashSet<>();
        for (int n : INTS) seen.add(new Point(n, n % 5, WORDS[n]));
        return seen.size() + seen.stream().limit(100).mapToInt(p -> p.toString().length()).sum();
    }
    public static long uuids() { long sum = 0; for (int i = 0; i < 1000; i++) sum += UUID.fromString(new UUID(i * 0x9e3779b97f4a7c15L, ~i).toString()).hashCode(); return sum; }
    public static long dates() {
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            String text = Instant.ofEpochSecond(i * 7_654_321L).atZone(ZoneId.of("Europe/Paris")).format(DateTimeFormatter.ISO_OFFSET_DATE_TIME);
            sum += OffsetDateTime.parse(text).getDayOfYear();
        }
        return sum;
    }
    public static long wallClock() { long sum = 0; for (int i = 0; i < 2048; i++) if (System.currentTimeMillis() > 0 && Instant.now().getNano() >= 0) sum++; return sum; }

    // Objects and reflection

    enum Day { MON, TUE, WED, THU, FRI, SAT, SUN; static final Day[] ALL = values(); }
    public static long enums() {
        EnumMap<Day, Integer> counts = new EnumMap<>(Day.class);
        for (int n : INTS) counts.merge(Day.valueOf(Day.values()[n % 7].name()), EnumSet.of(Day.SAT, Day.SUN).contains(Day.ALL[n % 7]) ? 2 : 1, Integer::sum);
        return counts.get(Day.SUN);
    }
    public static long identityHashes() { Map<Object, Object> seen = new IdentityHashMap<>(4096); for (int i = 0; i < 4096; i++) seen.put(new Object(), seen); return seen.size(); }
    static class Sheep implements Cloneable {
        int age; String name = "Dolly";
        public Sheep() {}
        @Override public Sheep clone() { try { return (Sheep) super.clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); } }
        public int older(int years) { return age + years; }
    }
    static final Sheep[] FLOCK = {new Sheep(), new Sheep() {}, new Sheep() { long more; }, new Sheep() {}};
    static final Object[][] TABLES = {new String[4], new Integer[5], new Object[6], new Sheep[7]};
    public static long clones() { long sum = 0; for (int n : INTS) { sink = FLOCK[n & 3].clone(); sum += ((Object[]) (sink = TABLES[n & 3].clone())).length; } return sum; }
    public static long copiesOfArrays() { long sum = 0; for (int n : INTS) sum += ((Object[]) (sink = Arrays.copyOf(TABLES[n & 3], 9))).length; return sum; }
    public static long grids() { long sum = 0; for (int n : INTS) sum += ((int[][]) (sink = new int[3][n & 7])).length; return sum; }
    public static long reflectiveArrays() {
        long sum = 0;
        for (int n : INTS) { Object table = TABLES[n & 3]; sum += Array.getLength(table) + (Array.get(table, 1) == null ? 1 : 0) + table.getClass().getComponentType().getName().length(); }
        return sum;
    }
    public static long classNames() {
        long sum = 0;
        for (int n : INTS) { Class<?> c = FLOCK[n & 3].getClass(); sum += c.getSimpleName().length() + (c.isEnum() || c.isRecord() ? 1 : 0) + (c.isAnonymousClass() ? 1 : 0) + c.getInterfaces().length; }
        return sum;
    }
    public static long forName() throws Exception { long sum = 0; for (int i = 0; i < 500; i++) sum += Class.forName("java.util.ArrayList").getMethod("size").getName().length(); return sum; }
    public static long reflectiveMembers() throws Exception {
        Field age = Sheep.class.getDeclaredField("age");
        Constructor<Sheep> constructor = Sheep.class.getConstructor();
        Method older = Sheep.class.getMethod("older", int.class);
        long sum = 0;
        for (int n : INTS) { Sheep s = constructor.newInstance(); age.setInt(s, n); sum += (Integer) older.invoke(s, 1) + (Integer) age.get(s); }
        return sum;
    }
    static final Method CONSTANT_METHOD = Arrays.stream(Sheep.class.getMethods()).filter(m -> m.getName().equals("older")).findAny().get();
    public static long constantMethod() throws Exception { long sum = 0; for (int n : INTS) sum += (Integer) CONSTANT_METHOD.invoke(FLOCK[0], n); return sum; }
    static final MethodHandle OLDER;
    static final VarHandle AGE;
    static {
        try {
            OLDER = MethodHandles.lookup().findVirtual(Sheep.class, "older", MethodType.methodType(int.class, int.class));
            AGE = MethodHandles.lookup().findVarHandle(Sheep.class, "age", int.class);
        } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }
    static MethodHandle varying = MethodHandles.insertArguments(OLDER, 1, 3);
    public static long handles() throws Exception {
        long sum = 0;
        Sheep sheep = new Sheep();
        try {
            for (int n : INTS) { AGE.setRelease(sheep, n); sum += (int) OLDER.invokeExact(sheep, 2) + (long) OLDER.invoke(sheep, (short) 1) + (int) varying.invokeExact(sheep); }
        } catch (Throwable e) { throw new AssertionError(e); }
        return sum;
    }
    public static long stackWalker() { long sum = 0; for (int i = 0; i < 100; i++) sum += StackWalker.getInstance().walk(s -> s.findFirst()).get().getMethodName().length(); return sum; }
    public static long stackTraces() { long sum = 0; for (int i = 0; i < 100; i++) sum += new Throwable().getStackTrace()[0].getMethodName().length(); return sum; }
    static final Map<String, Integer> WEAK = new WeakHashMap<>();
    public static long weakReferences() {
        long sum = 0;
        for (String word : WORDS) { Reference<String> r = new WeakReference<>(word); sum += r.get().length() + WEAK.computeIfAbsent(word, String::length); r.clear(); }
        return sum;
    }

    @SuppressWarnings("removal")
    public static long privileged() { long sum = 0; for (int n : INTS) sum += AccessController.doPrivileged((PrivilegedAction<Integer>) () -> n); return sum; }
    @Deprecated static class Marked {}
    static final ClassValue<Integer> LENGTHS = new ClassValue<>() { protected Integer computeValue(Class<?> c) { return c.getName().length(); } };
    public static long annotations() {
        long sum = 0;
        for (int n : INTS) sum += Marked.class.getAnnotation(Deprecated.class).since().length() + LENGTHS.get(TABLES[n & 3].getClass());
        return sum;
    }
    public static long lookups() throws Exception {
        long sum = 0;
        for (int i = 0; i < 200; i++) sum += MethodHandles.lookup().findVirtual(Sheep.class, "older", MethodType.methodType(int.class, int.class)).bindTo(FLOCK[0]).type().parameterCount();
        return sum;
    }
    static final List<Object> KEYS = Arrays.stream(INTS).<Object>mapToObj(n -> n % 2 == 0 ? n : "key" + n).toList();
    public static long listsToInterfaceArrays() { return ((Object[]) (sink = KEYS.toArray(new Comparable<?>[0]))).length; }
    public static long listsToArrays() {
        List<String> words = new ArrayList<>(Arrays.asList(WORDS).subList(0, 12));
        long sum = 0;
        for (int i = 0; i < 2000; i++) sum += ((String[]) (sink = words.toArray(new String[0]))).length;
        return sum;
    }

    // The system

    public static long runtimeQueries() {
        long sum = 0;
        for (int i = 0; i < 1000; i++) if (Runtime.getRuntime().freeMemory() > 0 && Runtime.getRuntime().maxMemory() > 0 && System.getProperty("user.dir") != null) sum++;
        return sum;
    }
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(1 << 16);
    public static long bulkBuffers() {
        byte[] bytes = new byte[48];
        int[] ints = new int[24];
        for (int n : INTS) { DIRECT.put(n, bytes).get(n + 1, bytes); DIRECT.asIntBuffer().put(ints); }
        return bytes[7];
    }
    public static long smallWrites() throws IOException {
        Path path = Files.createTempFile("kernel", null);
        try (PrintStream out = new PrintStream(new FileOutputStream(path.toFile()))) { for (int i = 0; i < 500; i++) out.println(WORDS[i]); }
        try (var lines = Files.lines(path)) { return lines.count(); } finally { Files.delete(path); }
    }
    public static long randomUuids() { long sum = 0; for (int i = 0; i < 500; i++) sum += UUID.randomUUID().version(); return sum; }
    public static long textFormats() {
        DecimalFormat numbers = new DecimalFormat("#,##0.00");
        SimpleDateFormat days = new SimpleDateFormat("yyyy-MM-dd");
        long sum = 0;
        for (int i = 0; i < 300; i++) sum += numbers.format(DOUBLES[i] * 999).length() + days.format(new Date(i * 99_999_999L)).length();
        return sum;
    }

    // Threads

    public static long newThreads() throws Exception { for (int i = 0; i < 20; i++) together(1, thread -> {}); return 0; }

    static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[1]);
    public static long threadLocals() {
        long sum = 0;
        for (int n : INTS) sum += (LOCAL.get()[0] = n) + (Thread.currentThread().isInterrupted() ? 1 : 0) + (ThreadLocalRandom.current().nextInt(9) >> 4);
        return sum;
    }
    public static long threadQueries() { long sum = 0; for (int n : INTS) if (Thread.currentThread().isAlive() && !Thread.holdsLock(WORDS[n]) && !Thread.interrupted()) sum++; return sum; }
    public static long atomics() {
        AtomicLong a = new AtomicLong(); AtomicReference<String> r = new AtomicReference<>(); LongAdder adder = new LongAdder(); AtomicIntegerArray counts = new AtomicIntegerArray(8);
        for (int n : INTS) { a.accumulateAndGet(n, Math::max); r.compareAndSet(r.get(), WORDS[n]); adder.add(n); counts.incrementAndGet(n & 7); }
        return a.get() + adder.sum() + counts.get(3);
    }
    static final Lock LOCK = new ReentrantLock();
    public static long freeLocks() {
        long sum = 0;
        for (int n : INTS) {
            LOCK.lock();
            try { sum += n; } finally { LOCK.unlock(); }
            synchronized (WORDS) { WORDS.notifyAll(); }
        }
        return sum;
    }
    public static long concurrentMap() { Map<String, Integer> counts = new ConcurrentHashMap<>(); for (String word : WORDS) counts.merge(word, 1, Integer::sum); return counts.size(); }
    interface Work { void run(int thread) throws Exception; }
    static void together(int count, Work work) throws Exception {
        List<FutureTask<?>> tasks = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int thread = i;
            tasks.add(new FutureTask<>(() -> { work.run(thread); return null; }));
            new Thread(tasks.get(i)).start();
        }
        for (FutureTask<?> task : tasks) task.get();
    }
    static long shared;
    public static long contendedReentrantLock() throws Exception {
        shared = 0;
        together(4, thread -> { for (int n = 0; n < 100_000; n++) { LOCK.lock(); try { shared++; } finally { LOCK.unlock(); } } });
        return shared;
    }
    public static long queueHandoff() throws Exception {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(16);
        shared = 0;
        together(2, thread -> { for (int n : INTS) if (thread == 0) queue.put(n); else shared += queue.take(); });
        return shared;
    }
    public static long waitAndNotify() throws Exception {
        shared = 0;
        together(2, thread -> {
            for (int n = 0; n < 500; n++) synchronized (LOCAL) { while (shared % 2 != thread) LOCAL.wait(); shared++; LOCAL.notifyAll(); }
        });
        return shared;
    }
    static final ExecutorService POOL = Executors.newFixedThreadPool(2);
    public static long futures() throws Exception {
        long sum = 0;
        for (int i = 0; i < 500; i++) { int n = i; sum += CompletableFuture.supplyAsync(() -> n, POOL).thenApply(x -> x + 1).get(); }
        return sum;
    }
}
