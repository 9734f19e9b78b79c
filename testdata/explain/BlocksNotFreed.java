// No object is kept, so why does the process keep getting larger?
// Only one of the two lines frees what it takes from Unsafe.
// @flags -Xms32m -Xmx32m
// @says native-memory {kept} 50 blocks 51200K
// @never native-memory {freed}
// @never native-memory {first}
import java.lang.reflect.*;

public class BlocksNotFreed {
    public static void main(String[] args) throws Exception {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Object unsafe = instance.get(null);
        Method allocate = type.getMethod("allocateMemory", long.class), free = type.getMethod("freeMemory", long.class);
        Method reallocate = type.getMethod("reallocateMemory", long.class, long.class);
        for (int i = 0; i < 50; i++) {
            free.invoke(unsafe, allocate.invoke(unsafe, 2L << 20)); // site freed
            Object block = allocate.invoke(unsafe, 2L << 20); // site first
            reallocate.invoke(unsafe, block, 1L << 20); // site kept
        }
        System.out.println("done");
    }
}
