import java.lang.reflect.Field;
import java.nio.*;
import java.util.*;
import sun.misc.*;

class Checks extends Check {
    static final Unsafe U;

    static {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            U = (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Cell {
        static long shared = 5;
        byte small = 1;
        int number = 2;
        Object reference;
    }

    static long offset(String name) throws Exception { return U.objectFieldOffset(Cell.class.getDeclaredField(name)); }

    public static void offsetsNameTheFieldsThatBytecodeSees() throws Exception {
        Cell cell = new Cell();
        U.putByte(cell, offset("small"), (byte) -1);
        equal(List.of(cell.small, U.getInt(cell, offset("number"))), List.of((byte) -1, 2));
        Field shared = Cell.class.getDeclaredField("shared");
        equal(U.getAndAddLong(U.staticFieldBase(shared), U.staticFieldOffset(shared), 2), 5L);
        equal(Cell.shared, 7L);
        fails(IllegalArgumentException.class, () -> offset("shared"));
    }

    public static void aSwapNeedsTheExpectedValue() throws Exception {
        Cell cell = new Cell();
        equal(List.of(U.compareAndSwapInt(cell, offset("number"), 3, 4), cell.number), List.of(false, 2));
        equal(List.of(U.compareAndSwapInt(cell, offset("number"), 2, 4), cell.number), List.of(true, 4));
    }

    public static void storesOfReferencesPassTheBarrier() throws Exception {
        Cell old = new Cell();
        long at = offset("reference");
        for (int way = 0; way < 3; way++) {
            System.gc();
            int[] young = {way + 100};
            if (way == 0) U.putObject(old, at, young);
            else if (way == 1) U.putObjectVolatile(old, at, young);
            else U.compareAndSwapObject(old, at, old.reference, young);
            young = null;
            for (int i = 0; i < 5000; i++) Objects.requireNonNull(new int[1]);
            equal(old.reference, new int[] {way + 100});
        }
    }

    public static void fillsAndOverlappingCopiesAgreeWithAnArray() {
        Random random = new Random(1);
        byte[] want = new byte[300], got = new byte[300];
        long address = U.allocateMemory(300);
        U.setMemory(address, 300, (byte) 0);
        for (int step = 0; step < 300; step++) {
            int n = random.nextInt(200), from = random.nextInt(100), to = random.nextInt(100);
            if (random.nextBoolean()) {
                U.setMemory(address + to, n, (byte) step);
                Arrays.fill(want, to, to + n, (byte) step);
            } else {
                U.copyMemory(address + from, address + to, n);
                System.arraycopy(want, from, want, to, n);
            }
            U.copyMemory(null, address, got, Unsafe.ARRAY_BYTE_BASE_OFFSET, 300);
            equal(got, want);
        }
        U.freeMemory(address);
    }

    public static void aSwappingCopyReversesEachElement() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(400).order(ByteOrder.BIG_ENDIAN);
        int[] values = new Random(2).ints(100).toArray();
        buffer.asIntBuffer().put(values);
        for (int i = 0; i < values.length; i++) equal(buffer.getInt(4 * i), values[i]);
    }

    public static void memoryThatCannotBeHadIsAnError() {
        fails(OutOfMemoryError.class, () -> U.allocateMemory(1L << 60));
    }

    public static void anInstanceIsAllocatedWithoutItsConstructor() throws Exception {
        equal(((Cell) U.allocateInstance(Cell.class)).number, 0);
        fails(InstantiationException.class, () -> U.allocateInstance(Number.class));
    }

    public static void aGuestLeavesTheProcessItsSignals() {
        equal(new Signal("TERM").getNumber(), 15);
        fails(IllegalArgumentException.class, () -> new Signal("NONE"));
        fails(IllegalArgumentException.class, () -> Signal.handle(new Signal("TERM"), signal -> {}));
    }

    public static void propertiesComeFromTheVMAndTheSystem() {
        equal(System.getProperty("java.vm.specification.version"), System.getProperty("java.specification.version"));
        for (String name : List.of("os.name", "os.version", "user.name", "java.library.path", "java.io.tmpdir"))
            that(!System.getProperty(name, "").isEmpty(), name);
        that(new java.io.File(System.getProperty("user.dir"), "testdata/Checks.java").isFile(), "user.dir");
    }

    public static void onlyBuiltInLibrariesLoad() throws Exception {
        System.loadLibrary("prefs");
        String path = java.nio.file.Files.createFile(folder().resolve(System.mapLibraryName("own"))).toString();
        String message = fails(UnsatisfiedLinkError.class, () -> System.load(path)).getMessage();
        that(message.contains("cannot load native libraries"), message);
    }
}
