package ssa_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// hot counts i from a start while it is below a limit, in a loop that has run long. It has one more
// variable, s, whose next value is t. A body with more blocks numbers them from 4, and ends in "Goto -> 3".
func hot(start, limit, body string) string {
	if !strings.Contains(body, "Goto") {
		body += "Goto -> 3"
	}
	first, more, _ := strings.Cut(body, "|")
	if more != "" {
		more = " | " + more
	}
	phis, next := "", "s"
	if before, after, found := strings.Cut(more, " || "); found {
		more, phis = before, after
	}
	if strings.Contains(body, "t=") {
		next = "t"
	}
	return "LoopEntry; Goto -> 1 | i=Phi " + start + " j; s=Phi 0 " + next + "; LoopHead +100 @i @s; If >= i " + limit + " -> 9 2 | " + first +
		" | " + phis + "j=Add i 1; Poll @j @" + next + "; Goto -> 1" + more + strings.Repeat(" | Return 0", 5-strings.Count(more, "|")) + " | Return s"
}

func afterPasses(t *testing.T, text string, prepare func(*ssa.Func), names ...string) jittest.Graph {
	t.Helper()
	g := jittest.ReadGraph(text)
	prepare(g.Func)
	for _, name := range append([]string{"order"}, names...) {
		if err := g.RunPass(name); err != nil {
			t.Fatal(err)
		} else if err := g.Check(); err != nil {
			t.Fatalf("after %s: %v\n%s", name, err, g)
		}
	}
	return g
}

func TestThread(t *testing.T) {
	const predicate = "If < x y -> 2 1 | Goto -> 3 | Goto -> 3 | "
	testPass(t, pass("thread"), []rewrite{
		{"each path goes straight on", predicate + "a=Phi 0 1; If == a 0 -> 4 5 | Return x | Return y",
			"If < x y -> 2 1 | 1: Goto -> 4 | 4: Return x | 2: Goto -> 5 | 5: Return y"},
		{"one of them does", predicate + "a=Phi 0 n; If == a 0 -> 4 5 | Return x | Return y",
			"If < x y -> 2 1 | 1: Goto -> 4 | 2: Goto -> 3 | 3: If == n 0 -> 6 5 | 5: Return y | 6: Goto -> 4 | 4: Return x"},
		{"the value is wanted later", predicate + "a=Phi 0 1; If == a 0 -> 4 5 | Return a | Return y", unchanged},
		{"a state wants it", predicate + "a=Phi 0 1; If == a 0 -> 4 5 | Trap @a | Return y", unchanged},
	})
}

func TestSelect(t *testing.T) {
	diamond := func(yes, no, phi string) string {
		return "If < x y -> 1 2 | " + yes + "Goto -> 3 | " + no + "Goto -> 3 | a=Phi" + phi + "; Return a"
	}
	testPass(t, pass("select"), []rewrite{
		{"a little arithmetic", diamond("b=Add n 1; ", "", " b n"), "b=Add n 1; t1=Select < x y b n; Goto -> 3 | 3: Return t1"},
		{"a minimum", diamond("", "", " x y"), "t1=Min x y; Goto -> 3 | 3: Return t1"},
		{"a maximum", diamond("", "", " y x"), "t1=Max x y; Goto -> 3 | 3: Return t1"},
		{"a truth", diamond("", "", " 0 1"), "t1=Test >= x y; Goto -> 3 | 3: Return t1"},
		{"a load may fault", diamond("b=Load +12 p; ", "", " b n"), unchanged},
		{"a division is dear", diamond("b=Div n x; ", "", " b n"), unchanged},
		{"floats", diamond("e=Neg.D d; ", "", ".D e d"), unchanged},
	})
	testPass(t, func(f *ssa.Func) error {
		f.Blocks[0].Succs[0].Count = 100
		return f.RunPass("select")
	}, []rewrite{{"a branch that is predicted", diamond("", "", " x n"), unchanged}})
}

func TestHoistStrides(t *testing.T) {
	const length, access = "k=Length p; ", "c=CheckBounds i k; StoreElement p x c; "
	by := func(stride, graph string) string { return strings.Replace(graph, "Add i 1", "Add i "+stride, 1) }
	testPass(t, pass("hoist"), []rewrite{
		{"one that does not vary must not overflow", by("y", loop(length, "0", "k", access)),
			by("y", looped(length+"t1=Sub 2147483647 k; Guard >= y 0 (hoisted); Guard >= t1 y (hoisted); ", "0", "k", "StoreElement p x i; "))},
		{"one that varies", by("i", loop(length, "0", "k", access)), unchanged},
	})
}

func TestHoistBranches(t *testing.T) {
	for body, want := range map[string]int{"If < x y": 1, "If < i y": 0} {
		g := afterPasses(t, hot("0", "n", body+" -> 4 5 | Trap | Goto -> 3"), func(f *ssa.Func) { f.Blocks[4].End().Reason = ssa.Untaken }, "hoist")
		if text := g.String(); strings.Count(text, "Guard >= x y (hoisted)") != want || strings.Count(text, "Trap") != 1-want {
			t.Errorf("%s: %s", body, text)
		}
	}
}

func TestLoopsAreCopied(t *testing.T) {
	const (
		element = "k=Length p; c=CheckBounds i k; a=LoadElement p c; t=Add s a; "
		either  = "If < x y -> 4 5 | u=Add s 1; Goto -> 3 | v=Mul s i; Goto -> 3 || t=Phi u v; "
	)
	scalar := func(*ssa.Func) {}
	plain := func(f *ssa.Func) { f.Has = func(op ssa.Op, _ class.Kind) bool { return !op.IsOptional() } }
	for _, tt := range []struct {
		name, pass, graph string
		prepare           func(*ssa.Func)
		loops             int
		counts            map[string]int
	}{
		{"three trips", "expand", hot("0", "3", element), scalar, 0, map[string]int{"LoadElement": 3, "Poll": 0, "Phi": 0}},
		{"none", "expand", hot("5", "3", element), scalar, 0, map[string]int{"LoadElement": 0}},
		{"too many", "expand", hot("0", "16", element), scalar, 1, map[string]int{"LoadElement": 1}},
		{"a way out of each", "expand", hot("0", "2", element+"If == a x -> 4 5 | Goto -> 6 | Goto -> 3 | Return t"), scalar, 0, map[string]int{"If == ": 2, "Phi": 1}},

		{"a branch that does not vary", "unswitch", hot("0", "n", either), scalar, 2, map[string]int{"If < x y": 1, "Mul": 1, "Poll": 2}},
		{"one that does", "unswitch", hot("0", "n", strings.Replace(either, "x y", "i y", 1)), scalar, 1, nil},
		{"one beside a call", "unswitch", hot("0", "n", "Call 0; "+either), scalar, 1, nil},

		{"a field", "promote", hot("0", "n", "a=Load +12 p; b=Add a i; Store +12 p b; "), scalar, 1, map[string]int{"=Phi +12": 1, "a=Load": 0, "Store": 1}},
		{"one that may be another", "promote", hot("0", "n", "a=Load +12 p; Store +12 p i; Store +12 q a; "), scalar, 1, map[string]int{"=Load +12 p": 2, "=Phi +12": 0}},
		{"one written after a call", "promote", hot("0", "n", "a=Load +12 p; b=Call 0 a; Store +12 p b; "), scalar, 1, map[string]int{"=Load": 1, "a=Load": 0, "=Phi +12": 0}},
		{"one read after a call", "promote", hot("0", "n", "Call 0; a=Load +12 p; b=Add a i; Store +12 p b; "), scalar, 1, map[string]int{"=Load": 1, "a=Load": 1}},

		{"four repeats without checks", "strip", hot("x", "n", element), scalar, 3, map[string]int{"LoadAt *4": 4, "CheckBounds": 1, "Poll": 2, "Spend": 1}},
		{"a search pays as it goes", "strip", hot("x", "n", element+"If == a y -> 4 5 | Return i | Goto -> 3"), scalar, 3, map[string]int{"Spend 1": 1}},
		{"an index of its own", "strip", hot("x", "n", element+"e=CheckBounds a k; StoreElement p i e; "), scalar, 3, map[string]int{"StoreAt": 4, "CheckBounds": 6}},
		{"a wide step has a pointer", "strip", hot("x", "n", "e=Mul i 3; c=CheckBounds e y; a=LoadElement p c; t=Add s a; "), scalar, 3, map[string]int{"LoadAt +": 4, "48L": 1}},
		{"a reference needs its barrier", "strip", hot("x", "n", "StoreElement.L p q i; "), scalar, 3, map[string]int{"StoreElement": 5}},
		{"objects may move", "strip", hot("x", "n", "o=New #A; "+element), scalar, 1, nil},
		{"a short loop", "strip", strings.Replace(hot("x", "n", element), "+100", "+3", 1), scalar, 1, nil},
		{"a back end without the means", "strip", hot("x", "n", element), plain, 1, nil},
	} {
		t.Run(tt.pass+": "+tt.name, func(t *testing.T) {
			g := afterPasses(t, tt.graph, tt.prepare, tt.pass, "unused")
			if len(g.Loops) != tt.loops {
				t.Errorf("%d loops, want %d:\n%s", len(g.Loops), tt.loops, g)
			}
			for text, want := range tt.counts {
				if got := strings.Count(g.String(), text); got != want {
					t.Errorf("%d of %q, want %d:\n%s", got, text, want, g)
				}
			}
		})
	}
}

// outline lists a kernel's operations, but for its arguments.
func outline(k *ssa.Kernel) string {
	var words []string
	for _, v := range k.Values {
		if v.Op != ssa.Param {
			words = append(words, v.Op.String())
		}
	}
	for _, r := range k.Reductions {
		words = append(words, fmt.Sprintf("(%s by %d)", r.Op, r.Factor))
	}
	if k.IntSize != 4 {
		words = append(words, fmt.Sprint("in ", k.IntSize))
	}
	return strings.Join(words, " ")
}

func TestVectorize(t *testing.T) {
	const none, load, floats = "", "a=LoadElement p i; ", "a=LoadElement.D p i; f=Load.D +16 q; "
	for _, tt := range []struct{ name, body, want string }{
		{"elements", load + "b=Mul a x; StoreElement q b i; ", "LoadAt Mul StoreAt"},
		{"the counter", "StoreElement q i i; ", "Phi Add StoreAt"},
		{"a sum", load + "t=Add s a; ", "LoadAt (Add by 1)"},
		{"a hash code", load + "h=Mul s 31; t=Add h a; ", "LoadAt (Add by 31)"},
		{"one by a shift", load + "h=Shl s 5; g=Sub h s; t=Add g a; ", "LoadAt (Add by 31)"},
		{"an extreme", load + "t=Max a s; ", "LoadAt (Max by 1)"},
		{"a count", load + "If < a x -> 4 5 | u=Add s 1; Goto -> 3 | Goto -> 3 || t=Phi u s; ", "LoadAt Test Select (Add by 1)"},
		{"a store of some", load + "If < a x -> 4 5 | StoreElement q a i; Goto -> 3 | Goto -> 3", "LoadAt Test StoreAt"},
		{"a search", load + "If == a x -> 4 5 | Return i | Goto -> 3", "LoadAt Test Guard"},
		{"bytes stay narrow", "a=LoadElement.B p i; b=Xor a x; c=Narrow.B b; StoreElement.B q c i; ", "LoadAt Xor StoreAt in 1"},
		{"unless their upper bits count", "a=LoadElement.B p i; b=Add a x; c=Shr b 1; StoreElement.B q c i; ", "LoadAt Add Shr StoreAt"},
		{"a later element is read first", "e=Add i 1; c=CheckBounds e y; a=LoadElement p c; StoreElement p a i; ", "LoadAt StoreAt"},
		{"checks that were not hoisted", "e=CheckNull p; g=CheckCast #A e; h=CheckClass #B g; r=Load.L +12 h; a=LoadElement r i; t=Add s a; ", "LoadAt (Add by 1)"},
		{"an alignment", "o=Shl i 2; m=And o 3; Guard == m 0; " + load + "t=Add s a; ", "LoadAt (Add by 1)"},
		{"one that some trips miss", "o=Shl i 1; m=And o 3; Guard == m 0; " + load + "t=Add s a; ", "Phi Shl Add And Test LoadAt Guard (Add by 1)"},
		{"a total in a field", load + "f=Load +12 q; b=Add f a; Store +12 q b; ", "LoadAt (Add by 1)"},
		{"a sum of roots", floats + "r=Sqrt.D a; b=Add.D f r; Store.D +16 q b; ", "LoadAt Sqrt (Add by 1)"},

		{"a sum of floats, which only waits for itself", floats + "b=Add.D f a; Store.D +16 q b; ", none},
		{"two terms of one", floats + "r=Sqrt.D a; g=Add.D f r; b=Add.D g a; Store.D +16 q b; ", none},
		{"an earlier one has just been written", "e=Add i -1; c=CheckBounds e y; a=LoadElement p c; StoreElement p a i; ", none},
		{"a running total", load + "t=Add s a; StoreElement q t i; ", none},
		{"two operations", load + "h=Xor s a; t=Mul h 31; ", none},
		{"the last element", "t=LoadElement p i; ", none},
		{"a way out after a store", load + "StoreElement q a i; If == a x -> 4 5 | Return i | Goto -> 3", none},
		{"a table", load + "c=CheckBounds a y; b=LoadElement q c; t=Add s b; ", none},
		{"raw memory past a way out", "o=Convert.J i; a=RawLoad.B null o; If == a 0 -> 4 5 | Return i | Goto -> 3", none},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := none
			g := afterPasses(t, hot("0", "n", tt.body), func(f *ssa.Func) {
				f.Vectorizes = func(k *ssa.Kernel) bool { got = outline(k); return true }
			}, "promote", "strip")
			if got != tt.want || strings.Contains(g.String(), "VectorLoop") != (got != none) {
				t.Errorf("the kernel is %q, want %q:\n%s", got, tt.want, g)
			}
		})
	}
	declined := afterPasses(t, hot("0", "n", load+"t=Add s a; "), func(f *ssa.Func) { f.Vectorizes = func(*ssa.Kernel) bool { return false } }, "strip")
	if text := declined.String(); strings.Contains(text, "VectorLoop") || strings.Count(text, "LoadAt") != 4 {
		t.Errorf("a kernel that is declined is not unrolled instead:\n%s", text)
	}
}

func vectorizesAll(f *ssa.Func) { f.Vectorizes = func(*ssa.Kernel) bool { return true } }

func TestVectorsThatDoNothingStoreNoField(t *testing.T) {
	const body = "a=LoadElement p i; If == a 0 -> 4 5 | Return i | f=Load +12 q; b=Add f 1; Store +12 q b; Goto -> 3"
	g := afterPasses(t, hot("0", "n", body), vectorizesAll, "promote", "strip")
	if !regexp.MustCompile(`=VectorResult;[^|]* If == t\d+ 0 -> \d+ \d+ \| \d+: Store \+12`).MatchString(g.String()) {
		t.Errorf("the store does not wait for a trip:\n%s", g)
	}
}

func TestAnArenaIsCheckedAfterEachPoll(t *testing.T) {
	state := &class.Field{Field: &classfile.Field{}, Class: &class.Class{Name: "jdk/internal/foreign/MemorySessionImpl"}}
	state.Name = "state"
	g := afterPasses(t, hot("0", "n", "open=Load +12 q; Guard >= open 0; StoreElement p x i; "), func(f *ssa.Func) {
		vectorizesAll(f)
		f.Blocks[2].Values[0].Touches = ssa.Field(state)
	}, "number", "hoist", "strip")
	loads := 0
	for _, b := range g.Blocks {
		for _, v := range b.Values {
			if v.Op == ssa.Load && b.Loop != nil {
				loads++
			}
		}
	}
	if loads != 2 || !strings.Contains(g.String(), "VectorLoop") {
		t.Errorf("want vectors, and a load in both the strip and the loop:\n%s", g)
	}
}
