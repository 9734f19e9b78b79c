package jittest

import (
	"math/rand/v2"
	"strings"
)

// Loops returns the source of a class with a main method, whose methods are counted loops
// over arrays and buffers of every kind of element. Part way, the arrays begin to be the same
// one, too short or null, and their elements to be rare values.
func Loops(name string, seed uint64) string {
	g := &loopGenerator{generator: generator{Rand: rand.New(rand.NewPCG(seed, 2))}}
	return g.class(name, loopPrelude, 30, "Data x, Data y, Data z, int from, int to, int k, long l, float f", g.writeMethod)
}

const loopPrelude = `
static final long[] EDGES = {0, 1, -1, 128, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 32, 0x8000};
static final double[] REALS = {0.0, -0.0, Double.NaN, 1e300, -1e19, 0.5, Double.NEGATIVE_INFINITY, 3e9, 2147483648.0, -2.5};
static final class Data {
    byte[] B; short[] S; char[] C; int[] I; long[] J; float[] F; double[] D; ByteBuffer buffer; String text;
    int sI; long sJ; float sF; double sD;
    Data(Random r, int n, boolean rare) {
        B = new byte[n]; S = new short[n]; C = new char[n]; I = new int[n]; J = new long[n]; F = new float[n]; D = new double[n];
        buffer = (n % 2 == 0 ? ByteBuffer.allocateDirect(8 * n) : ByteBuffer.allocate(8 * n)).order(n % 3 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < n; i++) {
            long l = rare && r.nextInt(9) == 0 ? EDGES[r.nextInt(10)] : r.nextLong() >> r.nextInt(64);
            B[i] = (byte) l; S[i] = (short) l; C[i] = (char) l; I[i] = (int) l; J[i] = l; buffer.putLong(8 * i, l * 31);
            F[i] = (float) (D[i] = rare && r.nextInt(9) == 0 ? REALS[r.nextInt(10)] : r.nextDouble() * 200 - 100);
        }
        text = n % 4 == 0 ? new String(C) : new String(B, 0);
    }
    long digest() {
        long sum = sI + 3 * sJ + Float.floatToIntBits(sF) + Double.doubleToLongBits(sD);
        for (int i = 0; i < B.length; i++) {
            sum = sum * 0x9E3779B97F4A7C15L + (sum >>> 40) + B[i] + 3 * S[i] + 5 * C[i] + 7 * I[i] + 9 * J[i] + buffer.getLong(8 * i);
            sum += 11 * Float.floatToIntBits(F[i]) + Double.doubleToLongBits(D[i]);
        }
        return sum;
    }
}
public static void main(String[] args) {
    for (int m = 0; m < METHODS; m++) {
        Random r = new Random(m);
        long digest = 0;
        Data x = new Data(r, 160, false), y = new Data(r, 160, false), z = new Data(r, 160, false);
        for (int n = 0; n < 330; n++) {
            boolean rare = n >= 300;
            if (rare) {
                int length = n == 310 && m % 5 == 0 ? 17_000 : 20 + r.nextInt(400);
                x = new Data(r, length, true);
                y = r.nextInt(4) == 0 ? x : new Data(r, length + r.nextInt(2), true);
                z = r.nextInt(3) == 0 ? y : new Data(r, n % 7 == 0 ? r.nextInt(length) : length, true);
            }
            int from = 4 + r.nextInt(9), to = x.B.length - 4 - r.nextInt(9) + (rare && n % 9 == 0 ? 20 : 0);
            try {
                digest = digest * 31 + call(m, x, n == 320 ? null : y, z, from, to, rare ? r.nextInt(80) - 8 : n & 3, r.nextLong(), r.nextFloat());
            } catch (RuntimeException e) {
                digest = digest * 31 + e.getClass().getName().hashCode();
            }
            if (rare) digest += x.digest() + y.digest() + z.digest();
        }
        System.out.println("m" + m + " " + digest);
    }
}
`

// A loopGenerator keeps each loop to a few kinds, as programs do; with all, few could have vectors.
type loopGenerator struct {
	generator
	kinds   string
	indexes []string
}

var javaTypes = map[byte]string{'B': "byte", 'S': "short", 'C': "char", 'I': "int", 'J': "long", 'F': "float", 'D': "double"}

func (g *loopGenerator) kind() byte { return g.kinds[g.IntN(len(g.kinds))] }

func (g *loopGenerator) writeMethod(head string) {
	g.kinds = g.pick("B", "S", "C", "I", "J", "F", "D", "BS", "BI", "CI", "IJ", "IF", "FD", "ID", "JD", "BJ", "BSCIJFD")
	g.line("static %s {", head)
	g.line("int sI = k, j = from - 1; long sJ = l; float sF = f; double sD = f;")
	g.indexes = []string{"i"}
	switch g.IntN(10) {
	case 0:
		g.line("for (int i = to; i >= from; i--) {")
	case 1:
		g.line("for (int i = from; i <= to; i += %d) {", 2+g.IntN(3))
	case 2:
		g.line("for (long n = from; n < to; n++) { int i = (int) n;")
	case 3:
		g.indexes = append(g.indexes, "j")
		g.line("for (int i = from; i != to; i++, j++) {")
	case 4:
		g.line("int i = from; while (++i < to) {")
	default:
		g.line("for (int i = from; i < to; i++) {")
	}
	for range 1 + g.IntN(2) {
		g.effect(1)
	}
	g.line("} return sI + j + sJ * 3 + Float.floatToIntBits(sF) + Double.doubleToLongBits(sD); }")
}

func (g *loopGenerator) effect(depth int) {
	switch choice, kind := g.IntN(12), g.kind(); {
	case choice < 2 && depth > 0:
		g.line("if (%s) {", g.test(1))
		if g.effect(0); choice == 0 {
			g.line("} else {")
			g.effect(0)
		}
		g.line("}")
	case choice == 2 && depth > 0:
		g.line("if (%s && %s) %s;", g.test(0), g.pick("i > to - 7 - k", "x.B[i] == 99"), g.pick("break", "return i", "continue"))
	case choice == 3 && depth > 0:
		g.line("for (int c = %s) {", g.pick("0; c < 3; c++", "2; c >= -1; c--", "0; c <= 2; c += 2"))
		g.indexes = append(g.indexes, "i + c")
		g.effect(0)
		g.indexes = g.indexes[:len(g.indexes)-1]
		g.line("}")
	case choice < 7:
		g.gather(kind)
	case choice == 7 && strings.IndexByte("BSIJ", kind) >= 0:
		g.line("z.buffer.put%s, %s);", g.inBuffer(kind), g.value(kind, 2))
	default:
		g.line("%s %s %s;", g.element(kind), g.pick("=", "=", "+="), g.value(kind, 1+g.IntN(2)))
	}
}

// gather writes a reduction.
func (g *loopGenerator) gather(kind byte) {
	forms := []string{"s += v", "s = Math.min(s, v)", "s = Math.max(v, s)", "s -= v", "s *= v", "if (v > s) s = v"}
	if kind != 'F' && kind != 'D' {
		forms = append(forms, "s += v", "s ^= v", "s |= v", "s &= v", "s = s * 31 + v", "s = (s << 5) - s + v", "s = v - s")
	}
	if strings.IndexByte("BSC", kind) >= 0 {
		kind = 'I'
	}
	variable := g.pick("", "", "", "x.", "z.") + "s" + string(kind)
	g.line("%s;", strings.NewReplacer("s", variable, "v", g.value(kind, 1)).Replace(g.pick(forms...)))
}

func (g *loopGenerator) index() string {
	return g.pick(g.indexes...) + g.pick("", "", "", "", "", "", " + 1", " - 2", " + k")
}

func (g *loopGenerator) element(kind byte) string {
	return g.pick("x", "y", "z") + "." + string(kind) + "[" + g.index() + "]"
}

// inBuffer returns the end of an accessor's name, and its index.
func (g *loopGenerator) inBuffer(kind byte) string {
	return map[byte]string{'B': "(", 'S': "Short(2 * ", 'I': "Int(4 * ", 'J': "Long(8 * "}[kind] + "(" + g.index() + ")"
}

func (g *loopGenerator) test(depth int) string {
	kind := g.kind()
	test := g.value(kind, 0) + " " + g.pick("<", "<=", ">", ">=", "==", "!=") + " " + g.value(kind, depth)
	if depth > 0 && g.IntN(4) == 0 {
		return "(" + test + g.pick(" && ", " || ") + g.pick(g.test(0), "k > 1") + ")"
	}
	return test
}

func (g *loopGenerator) value(kind byte, depth int) string {
	return "((" + javaTypes[kind] + ") " + g.expression(kind, depth) + ")"
}

func (g *loopGenerator) expression(kind byte, depth int) string {
	x := func() string { return g.value(kind, depth-1) }
	switch choice := g.IntN(12); {
	case depth == 0 && choice == 0 && strings.IndexByte("BSIJ", kind) >= 0:
		return "y.buffer.get" + g.inBuffer(kind) + ")"
	case depth == 0 && choice < 3 && kind == 'C':
		return "x.text.charAt(i)"
	case depth == 0 && choice < 4:
		return g.pick("i", "k", "l", "f", "3", "100", "(-7)", "x."+string(kind)+"[k]")
	case depth == 0:
		return g.element(kind)
	case choice < 2:
		return g.value(g.kind(), depth-1)
	case choice == 2:
		return "(" + g.test(0) + " ? " + x() + " : " + x() + ")"
	case choice == 3:
		return g.pick("Math.min", "Math.max") + "(" + x() + ", " + x() + ")"
	case choice == 4:
		return "(" + g.pick("Math.abs", "-") + "(" + x() + "))"
	case choice == 5 && (kind == 'F' || kind == 'D'):
		return g.pick("Math.sqrt(", "Math.floor(", "Math.rint(", "Math.fma(f, "+x()+", ") + x() + ")"
	case kind == 'F' || kind == 'D':
		return "(" + x() + " " + g.pick("+", "-", "*", "/") + " " + x() + ")"
	case choice == 5:
		holder := map[bool]string{false: "Integer.", true: "Long."}[kind == 'J']
		return holder + g.pick("bitCount(", "reverseBytes(", "numberOfLeadingZeros(") + x() + ")"
	case choice < 8:
		return "(" + x() + " " + g.pick("<< 3", ">> 2", ">>> 5", ">> 17", ">> k", "& 0xff", "/ 7", "% 8", ">>> "+x(), "<< i") + ")"
	}
	return "(" + x() + " " + g.pick("+", "-", "*", "&", "|", "^") + " " + x() + ")"
}
