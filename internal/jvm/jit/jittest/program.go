// Package jittest writes random Java programs, to hold the compiler against the
// interpreter and against HotSpot. It also has what the tests of both engines
// share: graphs as text, and models of Java's operations and of the barrier.
//
// A program calls each of its methods often enough to have it compiled, and
// prints a digest of what each returned or threw, and from which line. Part way
// it brings in new classes and rare values, so that the compiler's guesses fail. For every
// third method the rare values come from the start, so that its first code has paths for exceptions.
package jittest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Program returns the source of a class with a main method.
func Program(name string, seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	return g.class(name, prelude, 14, "int i, long l, double d, int[] a, Box o, Shape s", g.writeMethod)
}

// class writes a prelude, some methods that have the same parameters, and call, which runs one by its number.
func (g *generator) class(name, prelude string, methods int, parameters string, writeMethod func(head string)) string {
	g.line("import java.nio.*; import java.util.*;")
	g.line("public class %s {", name)
	g.text.WriteString(prelude)
	for g.method = 0; g.method < methods; g.method++ {
		writeMethod(fmt.Sprintf("long m%d(%s)", g.method, parameters))
	}
	var arguments []string
	for parameter := range strings.SplitSeq(parameters, ",") {
		arguments = append(arguments, strings.Fields(parameter)[1])
	}
	g.line("static long call(int m, %s) { return switch (m) {", parameters)
	for m := range methods {
		g.line("case %d -> m%d(%s);", m, m, strings.Join(arguments, ", "))
	}
	g.line("default -> 0; }; }")
	g.line("static final int METHODS = %d; }", methods)
	return g.text.String()
}

const prelude = `
static int si; static long sl; static volatile int vi; static Box so = new Box(1, 2), kept;
static final int[] TABLE = {3, 1, 4, 1, 5, 9, 2, 6};
static class Box { int i; long l; double d; byte b; char c; boolean z; float f; Box next; volatile long v;
    Box(int i, long l) { this.i = i; this.l = l; }
    synchronized int bump(int by) { return i += by; }
    synchronized int check(int k) { return i / (k & 3) + fail(k); }
    int peek() { return i ^ b; } }
static final class Pair { int i; long l; short s; Pair(int i, long l) { this.i = i; this.l = l; } } // never escapes
static class Crate extends Box { Crate(int i) { super(i, -i); } @Override int peek() { return ~i; } }
interface Shape { int area(int x); }
record Square(int side) implements Shape { public int area(int x) { return side * x; } }
record Strip(int width) implements Shape { public int area(int x) { return x / width; } }
static class Blob implements Shape { public int area(int x) { return si += x; } }
static Box crate(int i) { return (Box) late(i); }
static Object late(int i) { return new Crate(i); }
static class Stop extends RuntimeException { final int code; Stop(int code) { super(null, null, false, false); this.code = code; } }
static class Resource implements AutoCloseable { final int k; Resource(int k) { this.k = k; }
    public void close() { if ((si += k) % 11 == 0) throw new Stop(k); } }
static int fail(int k) { if ((k & 7) == 1) throw new Stop(k); if ((k & 15) == 2) throw new IllegalStateException("k" + k); return k + 1; }
static synchronized int locked(int k) { sl++; return fail(k) + 1; }
static int deep(int depth, int k) { return depth <= 0 ? fail(k) : deep(depth - 1, k) + depth; }
static int guarded(int depth, Box b, int k) {
    synchronized (b) { try { return depth <= 0 ? b.check(k) : guarded(depth - 1, b, k); } finally { b.l += depth; } } }
static int describe(RuntimeException e) {
    int hash = e.getClass().getName().hashCode() + e.getSuppressed().length + (e instanceof Stop stop ? stop.code : 0);
    for (StackTraceElement frame : e.getStackTrace()) hash = hash * 7 + frame.getLineNumber();
    return e instanceof NullPointerException ? hash : hash + Objects.hashCode(e.getMessage()); }
static final long[] EDGES = {0, 1, -1, 7, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 32, 255};
static final double[] REALS = {0.0, -0.0, Double.NaN, 1e300, -1e19, 0.5, Double.NEGATIVE_INFINITY, 3e9};
public static void main(String[] args) {
    for (int m = 0; m < METHODS; m++) {
        Random r = new Random(m);
        long digest = 0;
        for (int n = 0; n < 3600; n++) {
            boolean rare = (n > 2000 || m % 3 == 0) && r.nextInt(6) == 0;
            int i = rare ? (int) EDGES[r.nextInt(10)] : r.nextInt(40) + 1;
            long l = rare ? EDGES[r.nextInt(10)] : r.nextLong() >> r.nextInt(64);
            double d = rare ? REALS[r.nextInt(8)] : r.nextDouble() * 200 - 100;
            int[] a = rare && r.nextBoolean() ? r.nextBoolean() ? null : new int[r.nextInt(3)] : new int[] {i, 2, n, -4, 5, 6, 7, 8};
            Box o = !rare ? new Box(n, l) : r.nextBoolean() ? crate(i) : null;
            Shape s = !rare ? m % 2 == 0 || n % 3 > 0 ? new Square(i) : new Strip(i) : r.nextBoolean() ? new Blob() : new Strip(i);
            try {
                digest = digest * 31 + call(m, i, l, d, a, o, s);
            } catch (RuntimeException e) {
                digest = digest * 31 + describe(e);
            }
            if (o != null && Thread.holdsLock(o) || Thread.holdsLock(so) || Thread.holdsLock(Box.class.getEnclosingClass())) digest++;
            digest += Arrays.hashCode(a) + si + sl + vi + so.i + (o == null ? 0 : o.i + o.l + o.b + o.c) + (kept == null ? 0 : kept.i + kept.l);
        }
        System.out.println("m" + m + " " + digest);
    }
}
`

type generator struct {
	*rand.Rand
	text   strings.Builder
	method int
	loops  []string // the counters in scope
	names  int
	costs  []int // by method: about how many statements a call runs
	cost   int
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) writeMethod(head string) {
	g.line("static %s%s {", g.pick("", "", "", "synchronized "), head)
	g.line("int j = i + 1, k = 3; long m = 5; float f = (float) d; double e = 1.5; Box p = new Box(i, 7), q = new Box(2, l);")
	g.line("Pair u = new Pair(i, l), w = new Pair(k, m), sum = new Pair(0, 0);")
	g.line("int[] t = new int[3]; byte[] bytes = new byte[8]; Object[] things = %s;", g.pick("new Object[2]", "new Box[2]"))
	g.cost = 1
	g.block(3, 3+g.IntN(7))
	g.line("return i + j * 3L + k * 5L + l + m * 7 + Double.doubleToLongBits(d + e) + Float.floatToIntBits(f) + p.i + p.l + p.b + q.c")
	g.line("+ Double.doubleToLongBits(p.d + q.f) + (q.z ? q.i : q.v) + t[0] + t[2] + bytes[1] + u.i + u.l + u.s + 3 * w.i + w.l + sum.i + sum.l; }")
	g.costs = append(g.costs, g.cost)
}

func (g *generator) block(depth, statements int) {
	for range statements {
		g.statement(depth)
	}
}

func (g *generator) nested(depth int, open, closing string) {
	g.line("%s {", open)
	g.block(depth-1, 1+g.IntN(3))
	g.line("} %s", closing)
}

func (g *generator) statement(depth int) {
	g.cost += 1 << (3 * len(g.loops))
	kind := g.IntN(26)
	if depth == 0 {
		kind = g.IntN(13)
	}
	switch g.names++; {
	case kind < 4:
		g.line("%s %s %s;", g.intPlace(), g.pick("=", "+=", "^=", "-="), g.integer(3))
	case kind < 6:
		g.line("%s %s %s;", g.pick("l", "m", "sl", g.box()+".l", "q.v"), g.pick("=", "+=", "^="), g.long(3))
	case kind < 8:
		g.line("%s %s %s;", g.pick("d", "e", "f", "p.d", "q.f"), g.pick("+=", "*=", "-="), g.real(2))
	case kind == 8 && g.IntN(2) == 0:
		g.line("%s;", g.pick("u = "+g.condition(1)+" ? new Pair(j, u.l) : new Pair(u.i, m)", "w = u", "u.i += w.i + 1", "u = new Pair(w.i, u.l + 1)", "u.s += k",
			"for (int trip = 0; trip < (i & 7); trip++) sum = new Pair(sum.i + ("+g.integer(1)+"), sum.l + sum.i)"))
	case kind < 10:
		g.line("%s;", g.pick("q = new Box("+g.integer(1)+", m)", "p.next = q", "q.z = "+g.condition(1), "things[k & 1] = "+g.pick("q", "o", "null", "s"),
			"if (things[0] instanceof Box) k += ((Box) things[0]).peek()", "if (p.next != null) j += p.next.i", "{ int swap = i; i = j; j = k; k = swap; }"))
	case kind == 10:
		g.line("if (%s && %s) %s;", g.condition(1), g.condition(1),
			g.pick("kept = p", "kept = q", "return k", "throw new IllegalStateException()", "so = q"))
	case kind == 11 && len(g.loops) > 0:
		g.line("if (%s) %s;", g.condition(1), g.pick("break", "continue"))
	case kind < 13:
		g.call()
	case kind < 15:
		g.nested(depth, "if ("+g.condition(2)+")", "")
		g.nested(depth, "else", "")
	case kind < 18 && len(g.loops) < 2:
		g.loop(depth)
	case kind < 19:
		g.switchOn(depth)
	case kind < 24:
		g.try(depth)
	default:
		g.nested(depth, "synchronized ("+g.box()+")", "")
	}
}

// try writes handlers that ignore, read or throw again what they catch.
func (g *generator) try(depth int) {
	x := fmt.Sprint("x", g.names)
	g.line("try %s {", g.pick("", "", "", "(Resource r"+x+" = new Resource(k))"))
	g.block(depth-1, g.IntN(3))
	g.line("%s;", g.failing())
	g.block(depth-1, g.IntN(2))
	g.line("}")
	types := []string{"Stop", "NullPointerException | ClassCastException", "ArithmeticException", "IndexOutOfBoundsException", "RuntimeException"}
	types = slices.DeleteFunc(types, func(string) bool { return g.IntN(2) == 0 })
	for _, name := range types {
		use := g.pick("", "", "k += describe("+x+");", "if ((i & 3) == 0) throw "+x+";", "things[0] = j > k ? null : q;")
		g.line("catch (%s %s) { %s", name, x, use)
		g.block(depth-1, g.IntN(2))
		g.line("}")
	}
	if len(types) == 0 || g.IntN(3) == 0 {
		g.nested(depth-g.IntN(depth), "finally", "")
	}
}

// failing returns a statement that often throws.
func (g *generator) failing() string {
	n := "(i + " + g.pick("j", "k", "si", "(int) l") + ")"
	return g.pick("j += fail"+n, "k += locked"+n, "j += deep(i & 3, "+n+")", "k += guarded(i & 1, "+g.box()+", "+n+")", "j += "+g.box()+".check"+n,
		"k += j / ("+n+" & 3)", "m %= "+n+" & 3L", "j += a[("+n+" & 15) - 1]", "t["+n+" & 3] = k", "j += new long[("+n+" & 7) - 1].length",
		"k += (("+n+" & 3) == 0 ? null : q).i", "j += ((Box) (("+n+" & 3) == 0 ? s : o)).peek()", "things[1] = ("+n+" & 3) == 0 ? s : q",
		"j += Objects.checkIndex("+n+" & 7, 6)", "if (("+n+" & 3) == 0) throw new Stop(j)")
}

func (g *generator) call() {
	const mostCost = 400
	if callee := g.IntN(g.method + 1); callee < g.method && g.costs[callee]<<(3*len(g.loops)) < mostCost {
		g.cost += g.costs[callee] << (3 * len(g.loops))
		g.line("m += m%d(%s, %s, e, %s, %s, s);", callee, g.integer(1), g.long(1), g.pick("a", "a", "TABLE.clone()"), g.box())
	}
}

func (g *generator) loop(depth int) {
	n := fmt.Sprint("n", g.names)
	g.loops = append(g.loops, n)
	switch g.IntN(4) {
	case 0:
		g.line("{ int %s = 0;", n)
		g.nested(depth, "do", fmt.Sprintf("while (++%s < 5); }", n))
	case 1:
		g.nested(depth, fmt.Sprintf("for (int %[1]s = 7; %[1]s >= 0; %[1]s -= 2)", n), "")
	default:
		g.nested(depth, fmt.Sprintf("for (int %[1]s = %s, end%[1]s = %s; %[1]s < end%[1]s; %[1]s++)",
			n, g.pick("0", "0", "1", "(i & 3) - (i >>> 31)"), g.pick("a.length", "8", "(j & 7)", "(k & 7) + (i >>> 30)")), "")
	}
	g.loops = g.loops[:len(g.loops)-1]
}

func (g *generator) switchOn(depth int) {
	step := []int{1, 1000}[g.IntN(2)]
	g.line("switch ((%s & 7) * %d) {", g.integer(1), step)
	for key := range 6 {
		if g.IntN(4) > 0 {
			g.nested(depth-g.IntN(depth), fmt.Sprintf("case %d:", key*step), g.pick("break;", "break;", ""))
		}
	}
	g.line("default: k++; }")
}

func (g *generator) box() string { return g.pick("p", "p", "q", "o") }

func (g *generator) index() string {
	if len(g.loops) > 0 && g.IntN(3) > 0 {
		return g.pick(g.loops...)
	}
	return g.pick("1", "j & 7", "k & 7", "(i & 7) + (i >>> 30)")
}

func (g *generator) intPlace() string {
	return g.pick("i", "j", "k", "j", "k", "si", "vi", g.box()+".i", "a["+g.index()+"]", "t["+g.pick("0", "1", "2")+"]")
}

func (g *generator) constant() string {
	return g.pick("0", "1", "2", "3", "7", "10", "16", "31", "33", "255", "(-1)", "(-5)", "1000003", "Integer.MIN_VALUE", "Integer.MAX_VALUE")
}

func (g *generator) arithmetic(operand func(int) string, depth int) string {
	switch op := g.pick("+", "-", "*", "&", "|", "^", "<<", ">>", ">>>", "/", "%"); {
	case op != "/" && op != "%":
		return "(" + operand(depth-1) + " " + op + " " + operand(depth-1) + ")"
	case g.IntN(3) > 0:
		return "(" + operand(depth-1) + " " + op + " " + g.pick("2", "3", "7", "10", "16", "641", "1000003", "(-1)", "(-6)", "Integer.MAX_VALUE") + ")"
	default:
		return "(" + operand(depth-1) + " " + op + " " + g.pick("i", "("+operand(depth-1)+" | 1)") + ")"
	}
}

func (g *generator) integer(depth int) string {
	if depth == 0 {
		return g.pick(g.intPlace(), g.intPlace(), g.constant(), "("+g.index()+")", "p.b", "q.c", "bytes["+g.index()+"]", "TABLE["+g.index()+"]")
	}
	x := func() string { return "(" + g.integer(depth-1) + ")" }
	switch g.IntN(14) {
	case 0:
		return g.pick("(byte) ", "(char) ", "(short) ", "-", "~", "p.b += ", "q.c += ", "bytes[j & 7] += ") + x()
	case 1:
		return "(int) " + g.pick(g.long(depth-1), g.real(depth-1))
	case 2:
		return "(" + g.condition(depth-1) + " ? " + x() + " : " + x() + ")"
	case 3:
		return g.pick("Math.min", "Math.max", "Integer.compare", "Integer.rotateLeft") + "(" + x() + ", " + x() + ")"
	case 4:
		return g.pick("Math.abs", "Integer.bitCount", "Integer.numberOfLeadingZeros", "Integer.numberOfTrailingZeros", "Integer.reverseBytes",
			"s.area", "s.area", g.box()+".bump", "Long.numberOfLeadingZeros") + "((int) " + x() + ")"
	case 5:
		return g.pick(g.box()+".peek()", "Double.compare(d, e)", "Long.compare(l, m)", "new Box("+x()+", l).peek()", "(new int[k & 3][2]).length")
	case 6:
		return g.integer(0)
	}
	return g.arithmetic(func(int) string { return x() }, depth)
}

func (g *generator) long(depth int) string {
	switch kind := g.IntN(8); {
	case depth == 0 || kind == 0:
		return g.pick("l", "m", "sl", "p.l", "q.v", "3L", "(-1L)", "0x100000001L", "Long.MIN_VALUE", "((long) ("+g.integer(0)+"))")
	case kind == 1:
		return "((long) " + g.real(depth-1) + ")"
	case kind == 2:
		return g.pick("Math.multiplyHigh", "Math.min", "Math.max") + "(" + g.long(depth-1) + ", " + g.long(depth-1) + ")"
	case kind == 3:
		return g.pick("Math.abs", "Long.reverseBytes", "(long) -") + "(" + g.long(depth-1) + ")"
	}
	return g.arithmetic(g.long, depth)
}

func (g *generator) real(depth int) string {
	switch kind := g.IntN(6); {
	case depth == 0 || kind == 0:
		return g.pick("d", "e", "f", "f", "p.d", "q.f", "0.1", "2.5f", "((float) l)", "((double) m)", "((float) j)", "((double) k)")
	case kind == 1:
		return "(" + g.pick("Math.abs", "Math.sqrt", "-", "(float) ") + "(" + g.real(depth-1) + "))"
	}
	return "(" + g.real(depth-1) + " " + g.pick("+", "-", "*", "/", "%") + " " + g.real(depth-1) + ")"
}

func (g *generator) condition(depth int) string {
	relation := " " + g.pick("<", "<=", ">", ">=", "==", "!=") + " "
	switch g.IntN(7) {
	case 0:
		return g.pick("l", "m") + relation + g.long(depth)
	case 1:
		if g.IntN(3) == 0 {
			return "f" + relation + "(float) " + g.pick("d", "e", "j", "0")
		}
		return g.pick("d", "e", "f") + relation + g.real(depth)
	case 2:
		return g.pick("o == null", "o != p", "s instanceof Square", "o instanceof Crate", "q.z", "things[1] instanceof Shape")
	}
	return g.pick("i", "j", "k") + relation + "(" + g.integer(depth) + ")"
}
