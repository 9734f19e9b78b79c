// Foreign calls in both directions: structures by value, many arguments, variadic calls, errno, heap segments and C's own threads.
// @flags -Xmx64m --enable-native-access=ALL-UNNAMED
// @jdk 25
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;

public class ForeignShapes {
    static final Linker LINKER = Linker.nativeLinker();

    static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().or(LINKER.defaultLookup()).findOrThrow(name), descriptor, options);
    }

    static MemorySegment stub(String name, FunctionDescriptor descriptor, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignShapes.class, name, descriptor.toMethodType()), descriptor, arena);
    }

    static MemorySegment bump(MemorySegment struct) {
        struct.set(JAVA_BYTE, struct.byteSize() - 1, (byte) 64);
        return struct;
    }

    static float many(byte a, float b, short c, double d, boolean e, float f, char g, double h, int i, float j, long k, double l,
            byte m, float n, short o, double p, int q, float r, long s, double t) {
        System.out.println(List.of(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t));
        return b + r;
    }

    static Thread visitor;

    static MemorySegment visit(MemorySegment argument) {
        System.gc();
        visitor = Thread.currentThread();
        return MemorySegment.ofAddress(argument.address() + 1);
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("ForeignShapes");
        try (Arena arena = Arena.ofConfined()) {
            var structs = new TreeMap<>(Map.of(
                    "Bytes", MemoryLayout.structLayout(JAVA_BYTE, JAVA_BYTE, JAVA_BYTE),
                    "Longs", MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG),
                    "Mixed", MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_INT, JAVA_INT),
                    "Floats", MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT),
                    "Large", MemoryLayout.structLayout(MemoryLayout.sequenceLayout(37, JAVA_BYTE))));
            for (var entry : structs.entrySet()) {
                StructLayout layout = entry.getValue();
                MemorySegment struct = arena.allocate(layout);
                for (int i = 0; i < layout.byteSize(); i++) struct.set(JAVA_BYTE, i, (byte) (i + 1));
                MemorySegment back = (MemorySegment) function("through" + entry.getKey(), FunctionDescriptor.of(layout, ADDRESS, layout))
                        .invokeExact((SegmentAllocator) arena, stub("bump", FunctionDescriptor.of(layout, layout), arena), struct);
                System.out.println(entry.getKey() + " " + HexFormat.of().formatHex(back.toArray(JAVA_BYTE)));
            }

            FunctionDescriptor many = FunctionDescriptor.of(JAVA_FLOAT, JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE, JAVA_BOOLEAN, JAVA_FLOAT,
                    JAVA_CHAR, JAVA_DOUBLE, JAVA_INT, JAVA_FLOAT, JAVA_LONG, JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE,
                    JAVA_INT, JAVA_FLOAT, JAVA_LONG, JAVA_DOUBLE);
            System.out.println((float) LINKER.downcallHandle(stub("many", many, arena), many).invokeExact((byte) -1, 2f, (short) -3, 4d, true, 6f,
                    'g', 8d, -9, 10f, 11L << 40, 12d, (byte) -13, 14f, (short) 15, 16d, 17, 18f, -19L, 20d));

            MemorySegment line = arena.allocate(100);
            function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS, JAVA_LONG, JAVA_DOUBLE),
                    Linker.Option.firstVariadicArg(3))
                    .invoke(line, 100L, arena.allocateFrom("%d %.1f %s %lld %.1f"), -1, 2.5, arena.allocateFrom("three"), 4L << 40, 5.5);
            System.out.println(line.getString(0));

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            int failed = (int) function("remove", FunctionDescriptor.of(JAVA_INT, ADDRESS), Linker.Option.captureCallState("errno"))
                    .invokeExact(state, arena.allocateFrom("absent"));
            System.out.println(failed + " " + state.get(JAVA_INT, Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement("errno"))));

            int[] numbers = {1, 2, 3, 4, 5};
            MemorySegment onHeap = MemorySegment.ofArray(numbers);
            function("memmove", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), Linker.Option.critical(true))
                    .invokeExact(onHeap.asSlice(8), onHeap.asSlice(4), 8L);
            System.out.println(Arrays.toString(numbers));

            MemorySegment answer = (MemorySegment) function("onThread", FunctionDescriptor.of(ADDRESS, ADDRESS))
                    .invokeExact(stub("visit", FunctionDescriptor.of(ADDRESS, ADDRESS), arena));
            visitor.join();
            System.out.println(answer.address() + " " + visitor.isDaemon());

            MethodHandle abs = function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
            long sum = 0;
            for (int i = 0; i < 100_000; i++) sum += (int) abs.invokeExact(-i);
            System.out.println(sum + " " + SymbolLookup.libraryLookup(System.getProperty("os.name").startsWith("Windows") ? "ucrtbase.dll" : "libm.so.6", arena).find("cbrt").isPresent());
        }
    }
}
