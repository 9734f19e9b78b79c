// Objects are passed from slot to slot by every way of writing a reference, while collections run. Each is held by one slot
// at a time, so a write that the barrier misses loses it.
// @flags -Xms16m -Xmx16m
// @tags core
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.util.concurrent.atomic.*;

public class HiddenByEveryRoute {
    static final int CELLS = 3000, ROUTES = 10;
    static Object shared;
    static volatile Object garbage;

    static class Cell {
        Object plain;
        volatile Object fenced;
        Object[] array = new Object[1];
        AtomicReference<Object> atomic = new AtomicReference<>();
    }

    static Field field;
    static VarHandle element;

    static Object exchange(Cell cell, int route, Object value) throws Exception {
        Object old;
        switch (route) {
            case 0 -> { old = cell.plain; cell.plain = value; }
            case 1 -> { old = cell.fenced; cell.fenced = value; }
            case 2 -> { old = cell.array[0]; cell.array[0] = value; }
            case 3 -> { old = cell.array[0]; System.arraycopy(new Object[] {value}, 0, cell.array, 0, 1); }
            case 4 -> { old = cell.array.clone()[0]; Array.set(cell.array, 0, value); }
            case 5 -> { old = field.get(cell); field.set(cell, value); }
            case 6 -> old = cell.atomic.getAndSet(value);
            case 7 -> { old = cell.atomic.get(); cell.atomic.compareAndSet(old, value); }
            case 8 -> { old = element.getAcquire(cell.array, 0); element.setRelease(cell.array, 0, value); }
            default -> { old = shared; shared = value; }
        }
        return old;
    }

    public static void main(String[] args) throws Exception {
        field = Cell.class.getDeclaredField("plain");
        element = MethodHandles.arrayElementVarHandle(Object[].class);
        Cell[] cells = new Cell[CELLS];
        for (int i = 0; i < CELLS; i++) {
            cells[i] = new Cell();
            if (i % ROUTES != ROUTES - 1) exchange(cells[i], i % ROUTES, new int[] {i});
        }
        Object carried = new int[] {CELLS};
        Object[] revived = new Object[CELLS];
        Reference<?>[] weak = new Reference<?>[CELLS];
        int damaged = 0;
        for (int step = 0; step < 12 * CELLS; step++) {
            int i = step * 1777 % CELLS;
            carried = exchange(cells[i], i % ROUTES, carried);
            if (revived[i] != null && ((int[]) revived[i])[0] != -i) damaged++;
            revived[i] = weak[i] == null ? null : weak[i].get();
            weak[i] = new WeakReference<>(new int[] {-i});
            garbage = new byte[1000];
        }
        long sum = shared == null ? 0 : ((int[]) shared)[0];
        if (carried != null) sum += ((int[]) carried)[0];
        shared = null;
        for (int i = 0; i < CELLS; i++) {
            if (exchange(cells[i], i % ROUTES, null) instanceof int[] found) sum += found[0];
        }
        System.out.println(sum);
        System.out.println(damaged);
    }
}
