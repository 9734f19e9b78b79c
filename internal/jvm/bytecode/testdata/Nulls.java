import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Each method named npe... throws when given nulls and zeros. Prints its name and the message for each. */
public class Nulls {
    Nulls next;
    long weight;
    int index;
    int[][] grid = new int[2][];
    static Nulls root;
    static Object sink;

    static Nulls nothing(StringBuilder a, String[][] b, Object c, List<?> d, long e) { return null; }
    static int zero() { return 0; }
    static Nulls[] row() { return new Nulls[300]; }

    static void npeParameter(long a, int b, Nulls n) { n.weight = 1; }
    static void npeFirstParameter(Nulls n) { n.index = 1; }
    static void npeLocal() { Nulls n = null; sink = n.next; }
    static void npeWritten(Nulls n) { n = root; sink = n.next; }
    static void npeWrittenOnOtherPath(Nulls n, int i) { if (i > 0) n = root; sink = n.next; }
    static void npeWrittenOnLaterPath(Nulls n, int i) { if (i == 0) sink = null; else n = root; sink = n.next; }
    static void npeWrittenOnFirstPath(Nulls n, int i) { if (i == 0) n = root; else sink = null; sink = n.next; }
    static void npeWrittenLater(Nulls n) { for (;;) n = n.next; }
    static void npeWrittenLaterInLoop(Nulls n) { for (int i = 0; i < 9; i++) { sink = n.next; n = root; } }
    static void npeWrittenBeforeHandler(Nulls n) { n = root; try { throw new Error(); } catch (Error e) { sink = n.next; } }
    static void npeIncremented(int i) { i++; sink = row()[i].next; }
    static void npeWrittenInExpression(Nulls n) { n.next = n = root; }
    void npeThis() { sink = next.next; }
    void npeInstanceParameter(double d, Nulls n) { sink = n.next; }
    void npeThisInHandler() { try { throw new Error(); } catch (Error e) { sink = next.next; } }
    static void npeStatic() { sink = root.next; }
    static void npeResult() { nothing(null, null, null, null, 0).hashCode(); }
    static void npeStringBuilder(StringBuilder b) { b.append((StringBuffer) null); }
    static void npeString(String s) { s.regionMatches(true, 0, "", 0, 0); }
    static void npeInterface(List<String> l) { l.add(0, "x"); }
    static void npeArrayClone(String[] a) { sink = a.clone(); }
    static void npeEither(Nulls a, Nulls b, int i) { sink = (i > 0 ? a : b).next; }
    static void npeEitherOwner(int i) { sink = (i > 0 ? new Nulls() : new Nulls()).next.next; }
    static void npeCast(Object o) { sink = ((Nulls) o).next; }
    static void npeLiteral() { sink = ((byte[]) null)[0]; }
    static void npeStoreLong(long[] a) { a[0] = 1; }
    static void npeStoreShort(short[] a) { a[0] = 1; }
    static void npeCompound(double[] a) { a[0] += 1; }
    static void npeCompoundField(Nulls n) { sink = n.weight++; }
    static void npeLength(int[] a) { sink = a.length; }
    static void npeThrow(Error e) { throw e; }
    static void npeLock(Object o) { synchronized (o) { sink = null; } }
    static void npeIndexConstant() { sink = row()[200].next; }
    static void npeIndexCall() { sink = row()[zero()].next; }
    static void npeIndexSum(int i) { sink = row()[i + 1].next; }
    static void npeIndexElement() { int[] a = {0}; sink = row()[a[a[a[a[a[a[a[0]]]]]]]].next; }
    static void npeIndexByte() { byte[] a = {0}; sink = row()[a[0]].next; }
    static void npeIndexField() { sink = row()[new Nulls().index].next; }
    static void npeNewArray() { sink = (new Nulls[1])[0].next; }
    static void npeDeepArray() { int[][][][][][][] a = new int[1][1][1][1][1][1][]; a[0][0][0][0][0][0][0] = 1; }
    static void npeChain() { Nulls n = new Nulls(); n.next = n; n.next.next.next.next.next.next.grid[0][0]++; }
    static void npeAssigned(Nulls a) { Nulls b; sink = (b = a).next; }
    static void npeSwitch(String s) { switch (s) { case "a" -> sink = s; default -> sink = null; } }
    static void npeInSwitch(Nulls n, int i) { switch (i) { case 1: n = root; break; case 0: case 2: sink = n.next; } }
    static void npeAfterConcat(Nulls n, long l) { n.equals("" + l); }
    static void npeExplicit() { throw new NullPointerException(); }

    public static void main(String[] args) throws Exception {
        Method[] methods = Nulls.class.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method m : methods) {
            if (!m.getName().startsWith("npe")) continue;
            Object[] values = Arrays.stream(m.getParameterTypes()).map(t -> t.isPrimitive() ? 0 : null).toArray();
            try {
                m.invoke(Modifier.isStatic(m.getModifiers()) ? null : new Nulls(), values);
            } catch (InvocationTargetException e) {
                System.out.println(m.getName() + " " + e.getCause().getMessage());
            }
        }
    }
}
