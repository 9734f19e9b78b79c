package ssa_test

import (
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A rewrite is a graph before and after a pass, in the text of [jittest.Graph].
type rewrite struct{ name, in, out string }

const unchanged = ""

func pass(name string) func(*ssa.Func) error {
	return func(f *ssa.Func) error { return f.RunPass(name) }
}

func testPass(t *testing.T, run func(*ssa.Func) error, rewrites []rewrite) {
	for _, tt := range rewrites {
		t.Run(tt.name, func(t *testing.T) {
			g := jittest.ReadGraph(tt.in)
			if err := g.RunPass("order"); err != nil {
				t.Fatal(err)
			}
			if tt.out == unchanged {
				tt.out = strings.ReplaceAll(g.String(), "LoopEntry; ", "")
			}
			if err := run(g.Func); err != nil {
				t.Fatal(err)
			}
			if got := strings.ReplaceAll(g.String(), "LoopEntry; ", ""); got != tt.out {
				t.Fatalf("\n got %s\nwant %s", got, tt.out)
			}
			if err := g.Check(); err != nil {
				t.Error(err)
			}
		})
	}
}

// loop counts i from a start while it is below a limit.
func loop(before, start, limit, body string) string {
	return before + "LoopEntry; Goto -> 1 | 1: i=Phi " + start + " j; If >= i " + limit + " -> 3 2 | 2: " + body + "j=Add i 1; Goto -> 1 | 3: Return"
}

// looped is such a loop as it is printed.
func looped(before, start, limit, body string) string {
	return strings.Replace(loop(before, start, limit, body), "LoopEntry; ", "", 1)
}

func TestSimplify(t *testing.T) {
	testPass(t, pass("number"), []rewrite{
		{"constants wrap", "a=Add 2147483647 1; Return a", "Return -2147483648"},
		{"the least int over -1", "a=Div -2147483648 -1; Return a", "Return -2147483648"},
		{"division by zero is left to its guard", "a=Div 1 0; Return a", unchanged},
		{"a shift of an int takes five bits", "a=Ushr -1 60; Return a", "Return 15"},
		{"a shift of a long takes six", "a=Shl.J l 96; Return a", "a=Shl l 32; Return a"},
		{"identities", "a=Mul 1 x; b=Or a 0; c=And b -1; e=Shl c 32; Return e", "Return x"},
		{"a power of two", "a=Mul x 8; Return a", "a=Shl x 3; Return a"},
		{"sums of constants join", "a=Add x 3; b=Add a 4; Return b", "a=Add x 3; b=Add x 7; Return b"},
		{"there and back", "a=Convert.J x; b=Convert.I a; Return b", "a=Convert x; Return x"},
		{"back and there", "a=Convert.I l; b=Convert.J a; Return b", unchanged},
		{"a byte is narrow already", "a=Load.B +12 p; b=Narrow.B a; c=Narrow.C b; Return c", "a=Load +12 p; c=Narrow a; Return c"},
		{"so is a masked value", "a=And x 255; b=Narrow.C a; c=Narrow.B a; Call 0 b c; Return", "a=And x 255; c=Narrow a; Call 0 a c; Return"},
		{"a new array", "a=NewArray #[I n; c=CheckNull a; k=Length c; Return k", "a=NewArray #[I n; Return n"},
		{"constant bounds", "a=CheckBounds 2 3; b=CheckBounds 3 3; c=CheckBounds -1 3; Return a", "b=CheckBounds 3 3; c=CheckBounds -1 3; Return 2"},
		{"NaN differs from itself", "a=Test <= d d; b=Test <= x x; Call 0 a b; Return", "a=Test <= d d; Call 0 a 1; Return"},
		{"a branch on a test", "a=Test < x y; If == a 0 -> 1 2 | Return 1 | Return 2", "a=Test < x y; If >= x y -> 1 2 | 2: Return 2 | 1: Return 1"},
	})
}

func TestNumber(t *testing.T) {
	const diamond = "If < x y -> 2 1 | 1: "
	testPass(t, pass("number"), []rewrite{
		{"equal values", "a=Add x y; b=Add x y; c=Mul a b; Return c", "a=Add x y; c=Mul a a; Return c"},
		{"a third argument", "a=MulAdd x y n; b=MulAdd x y x; Call 0 a b; Return", unchanged},
		{"a raw store may be to any field", "a=Load +12 p; RawStore q l x; b=Load +12 p; Return b", unchanged},
		{"equal checks", "a=CheckNull p; b=CheckNull p; Return b", "a=CheckNull p; Return a"},
		{"casts to two classes", "a=CheckCast #A p; b=CheckCast #B p; Return b", unchanged},
		{"neither dominates", diamond + "a=Add x y; Return a | b=Add x y; Return b", unchanged},
		{"a load after a store", "Store +12 p x; a=Load +12 p; Return a", "Store +12 p x; Return x"},
		{"a narrow store changes its value", "Store.B +12 p x; a=Load.B +12 p; Return a", unchanged},
		{"unless that fits", "b=And x 127; Store.B +12 p b; a=Load.B +12 p; Return a", "b=And x 127; Store +12 p b; Return b"},
		{"another field", "a=Load +12 p; Store +16 q x; b=Load +12 p; Return b", "a=Load +12 p; Store +16 q x; Return a"},
		{"perhaps the same object", "a=Load +12 p; Store +12 q x; b=Load +12 p; Return b", unchanged},
		{"perhaps the same element", "a=LoadElement p x; StoreElement p n y; b=LoadElement p x; Return b", unchanged},
		{"a call", "a=Load +12 p; Call 0; b=Load +12 p; Return b", unchanged},
		{"a volatile read", "a=Load +12 p; v=Load volatile +16 q; b=Load +12 p; Return b", unchanged},
		{"a store on one path", "a=Load +12 p; " + diamond + "Goto -> 3 | Store +12 q x; Goto -> 3 | b=Load +12 p; Return b", unchanged},
		{"a store later in the loop", loop("a=Load +12 p; ", "0", "n", "b=Load +12 p; Store +12 q i; "), unchanged},
		{"a known branch", "If < 1 2 -> 1 2 | Goto -> 3 | Goto -> 3 | a=Phi x y; Return a", "Goto -> 1 | 1: Goto -> 3 | 3: Return x"},
	})
}

func TestEscape(t *testing.T) {
	testPass(t, pass("escape"), []rewrite{
		{"fields become values", "o=New #A; Store +12 o x; a=Load +12 o; b=Load +16 o; Call 0 a b; Return", "Call 0 x 0; Return"},
		{"a byte is narrowed", "o=New #A; Store.B +12 o x; a=Load.B +12 o; Return a", "t1=Narrow x; Return t1"},
		{"a state has the content and locks of its time", "o=New #A; Store +12 o x; Lock o; Guard < x y @o; Store +12 o y; Unlock o; Trap @o",
			"Guard < x y @o o{x 1}; Trap @o o{y 0}"},
		{"paths join", "o=New #A; If < x y -> 2 1 | Store +12 o x; Goto -> 3 | Goto -> 3 | a=Load +12 o; Return a",
			"If < x y -> 2 1 | 1: Goto -> 3 | 2: Goto -> 3 | 3: t1=Phi x 0; Return t1"},
		{"an object in an object", "o=New #A; i=New #B; Store +12 i x; Store.L +12 o i; j=Load.L +12 o; a=Load +12 j; Return a", "Return x"},
		{"a fence keeps the contents", "o=New #A; Store.L +12 o p; KeepAlive o; Return", "KeepAlive p; Return"},
		{"an object may hold itself", "o=New #A; Store.L +12 o o; Return", "Return"},
		{"and lock itself by that name", "o=New #A; Store.L +12 o o; Call 0; m=Load.L +12 o; c=CheckNull m; Lock c; Store +16 c x; Unlock c; a=Load +16 o; Return a", "Call 0; Return x"},
		{"but not escape by it", "o=New #A; Store.L +12 o o; Call 0; m=Load.L +12 o; Call 0 m; a=Load.L +12 o; Return a", unchanged},
		{"nor change it", "o=New #A; Store.L +12 o o; If < x y -> 2 1 | Store.L +12 o p; Goto -> 3 | Goto -> 3 | m=Load.L +12 o; Lock m; Return", unchanged},
		{"a fence would keep it", "o=New #A; Store.L +12 o o; KeepAlive o; Return", "o=New #A; Store +12 o o; KeepAlive o; Return"},
		{"a short array", "o=NewArray #[I 16; StoreElement o x 15; a=LoadElement o 15; Return a", "Return x"},
		{"a long array", "o=NewArray #[I 17; a=LoadElement o 0; Return a", unchanged},
		{"a variable index", "o=NewArray #[I 2; a=LoadElement o x; Return a", unchanged},
		{"returned", "o=New #A; Return o", unchanged},
		{"passed", "o=New #A; Call 0 o; Return", unchanged},
		{"stored", "o=New #A; Store.L +12 p o; Return", unchanged},
		{"made in two places", "If < x y -> 2 1 | o=New #A; Store +12 o x; Goto -> 3 | i=New #A; Store +16 i y; Goto -> 3 | m=Phi.L o i; a=Load +12 m; Call 0 a; Trap @m",
			"If < x y -> 2 1 | 1: Goto -> 3 | 2: Goto -> 3 | 3: t1=Phi x 0; t2=Phi 0 y; Call 0 t1; Trap @t3 t3{t1 t2}"},
		{"replaced on each trip", "o=New #A; Goto -> 1 | m=Phi.L o i; a=Load +12 m; If < a n -> 3 2 | i=New #A; b=Add a x; Store +12 i b; Goto -> 1 | Return a",
			"Goto -> 1 | 1: t1=Phi 0 b; If < t1 n -> 3 2 | 2: b=Add t1 x; Goto -> 1 | 3: Return t1"},
		{"one that keeps its own name", "o=New #A; If < x y -> 2 1 | Goto -> 3 | i=New #A; Goto -> 3 | m=Phi.L o i; Store +12 m x; Trap @o", unchanged},
		{"of two classes", "If < x y -> 2 1 | o=New #A; Goto -> 3 | i=New #B; Goto -> 3 | m=Phi.L o i; a=Load +12 m; Return a", unchanged},
		{"merged", "o=New #A; If < x y -> 2 1 | Goto -> 3 | Goto -> 3 | m=Phi.L o p; a=Load +12 m; Return a", unchanged},
	})
}

func TestHoist(t *testing.T) {
	const length, access = "k=Length p; ", "c=CheckBounds i k; StoreElement p x c; "
	testPass(t, pass("hoist"), []rewrite{
		{"a value", loop("", "0", "n", "a=Mul x y; b=Mul a i; "), looped("a=Mul x y; ", "0", "n", "b=Mul a i; ")},
		{"a division by a constant", loop("", "0", "n", "a=Div x 9; b=Div x y; "), looped("a=Div x 9; ", "0", "n", "b=Div x y; ")},
		{"a check and its load", loop("", "0", "n", "c=CheckNull p @i; a=Load +12 c; "), looped("c=CheckNull p (hoisted); a=Load +12 c; ", "0", "n", "")},
		{"a load of what the loop writes", loop("", "0", "n", "a=Load +12 p; Store +12 q i; "), unchanged},
		{"a load beside a call", loop("", "0", "n", "a=Load +12 p; Call 0; "), unchanged},
		{"a division", loop("", "0", "n", "a=Div x y; "), unchanged},
		{"a check that some trips skip", "LoopEntry; Goto -> 1 | If < x y -> 2 3 | c=CheckNull p; Goto -> 1 | Goto -> 1", unchanged},
		{"a range that is the array's", loop(length, "0", "k", access), looped(length, "0", "k", "StoreElement p x i; ")},
		{"any other range", loop(length, "y", "n", access),
			looped(length+"Guard >= y 0 (hoisted); Guard >= k n (hoisted); ", "y", "n", "StoreElement p x i; ")},
		{"a step of two may overflow", strings.Replace(loop(length, "0", "k", access), "Add i 1", "Add i 2", 1), unchanged},
		{"a limit that is reached", strings.Replace(loop(length, "0", "k", access), ">=", ">", 1), unchanged},
	})
	testPass(t, func(f *ssa.Func) error { f.NoSpeculate = true; return f.RunPass("hoist") }, []rewrite{
		{"no guess after one failed", loop(length, "y", "n", "e=CheckNull q; "+access), unchanged},
		{"what is certain still goes", loop(length, "0", "k", access), looped(length, "0", "k", "StoreElement p x i; ")},
	})
}

func TestHoistFromMostTrips(t *testing.T) {
	mostTrips := func(f *ssa.Func) error {
		for _, b := range f.Blocks {
			b.Frequency = 1
		}
		return f.RunPass("hoist")
	}
	graph := func(before, arm string) string {
		return before + "Goto -> 1 | 1: If < x y -> 3 2 | 2: " + arm + "Goto -> 1 | 3: Goto -> 1"
	}
	testPass(t, mostTrips, []rewrite{
		{"arithmetic", graph("LoopEntry; ", "a=Mul x y; "), graph("a=Mul x y; ", "")},
		{"a division, which may throw", graph("LoopEntry; ", "a=Div x y; "), unchanged},
		{"a check", graph("LoopEntry; ", "c=CheckNull p; "), unchanged},
	})
}

func TestProve(t *testing.T) {
	testPass(t, pass("prove"), []rewrite{
		{"not null on one side", "If == p null -> 2 1 | a=CheckNull p; Return a | b=CheckNull p; Return b",
			"If == p null -> 2 1 | 1: Return p | 2: CheckNull p; Return p"},
		{"a cast after its test", "a=InstanceOf #A p; If == a 0 -> 2 1 | b=CheckCast #A p; c=CheckNull b; e=CheckCast #B c; Return e | Return null",
			"a=InstanceOf #A p; If == a 0 -> 2 1 | 1: CheckCast #B p; Return p | 2: Return null"},
		{"a cast and then a use", "a=CheckCast #A p @x; b=CheckNull a @y; Return b", "CheckNull p @x; CheckCast #A p @x; Return p"},
		{"a call between them", "a=CheckCast #A p; Call 0; b=CheckNull a; Return b", "CheckCast #A p; Call 0; CheckNull p; Return p"},
		{"floats that are equal", "a=Convert.F x; b=Convert.F y; c=Compare +1 a b; If != c 0 -> 1 2 | Return 1 | Return 2",
			"a=Convert x; b=Convert y; c=Compare +1 a b; If == a b -> 2 1 | 2: Return 2 | 1: Return 1"},
		{"a float that is greater, or a NaN", "a=Convert.F x; b=Convert.F y; c=Compare +1 a b; If > c 0 -> 1 2 | Return 1 | Return 2",
			"a=Convert x; b=Convert y; c=Compare +1 a b; If <= a b -> 2 1 | 2: Return 2 | 1: Return 1"},
		{"both bounds", "Guard >= x 0; Guard > n x; c=CheckBounds x n; Return c", "Guard >= x 0; Guard > n x; Return x"},
		{"one bound", "Guard < x n; c=CheckBounds x n; Return c", "Guard < x n; CheckBounds x n; Return x"},
		{"a mask", "a=And x 7; b=CheckBounds a 8; c=CheckBounds a 7; Return c", "a=And x 7; CheckBounds a 7; Return a"},
		{"a char is natural", "a=Load.C +12 p; Guard < a n; c=CheckBounds a n; Return", "a=Load +12 p; Guard < a n; Return"},
		{"a short is not", "a=Load.S +12 p; Guard < a n; c=CheckBounds a n; Return", "a=Load +12 p; Guard < a n; CheckBounds a n; Return"},
		{"a decided branch", "Guard < x y; If <= y x -> 1 2 | Return 1 | Return 2", "Guard < x y; Goto -> 2 | 2: Return 2"},
		{"states name the plain value", "c=CheckNull p; Trap @c", "CheckNull p; Trap @p"},
	})
}

func TestDivide(t *testing.T) {
	testPass(t, pass("divide"), []rewrite{
		{"a power of two", "a=Div x 8; Return a", "t1=Shr x 31; t2=Ushr t1 29; t3=Add x t2; t4=Shr t3 3; Return t4"},
		{"a remainder", "a=Rem x 3; Return a",
			"t1=Shr x 31; t2=Convert x; t3=Mul t2 2863311531L; t4=Shr t3 33; t5=Convert t4; t6=Sub t5 t1; t7=Mul t6 3; t8=Sub x t7; Return t8"},
		{"a half", "a=Div x 2; Return a", "t1=Ushr x 31; t2=Add x t1; t3=Shr t2 1; Return t3"},
		{"of a length", "k=Length p; a=Div k 8; b=Rem k 8; Call 0 a b; Return", "k=Length p; t1=Shr k 3; t2=And k 7; Call 0 t1 t2; Return"},
		{"a test for a multiple", "a=Rem x 2; b=Test == a 0; c=Test == a 1; Call 0 b c; Return",
			"t1=Ushr x 31; t2=Add x t1; t3=Shr t2 1; t4=Shl t3 1; t5=Sub x t4; t6=And x 1; b=Test == t6 0; c=Test == t5 1; Call 0 b c; Return"},
		{"other divisors", "a=Div x y; b=Div a -3; c=Rem b 0; Return c", unchanged},
	})
}

func TestUnused(t *testing.T) {
	testPass(t, pass("unused"), []rewrite{
		{"a chain", "a=Load +12 p; b=Add a x; Return x", "Return x"},
		{"zero in a new object", "o=New #A; Store +12 o x; Store +16 o 0; Store +12 o 0; Return o", "o=New #A; Store +12 o x; Store +12 o 0; Return o"},
		{"after another name for it", "o=New #A; Store +12 p x; Store +12 o 0; Return o", unchanged},
		{"after a call", "o=New #A; Call 0 o; Store +12 o 0; Return o", unchanged},
		{"a cycle", "Goto -> 1 | i=Phi 0 j; j=Add i 1; Goto -> 1", "Goto -> 1 | 1: Goto -> 1"},
		{"effects", "a=Load volatile +12 p; c=CheckNull p; r=Call 0; Store +12 p x; Return", unchanged},
		{"what a state needs", "a=Add x y; Trap @a", unchanged},
	})
}

func TestMaterializeConstants(t *testing.T) {
	secondIsImmediate := func(f *ssa.Func) error {
		f.MaterializeConstants(func(_ *ssa.Value, arg int) bool { return arg == 1 })
		return nil
	}
	testPass(t, secondIsImmediate, []rewrite{
		{"just before each use", "a=Sub 5 x; b=Add a 5; Return 5", "t1=Materialize 5; a=Sub t1 x; b=Add a 5; t2=Materialize 5; Return t2"},
		{"not for phis or states", "If < x y -> 2 1 | Goto -> 3 | Goto -> 3 | a=Phi 1 2; Trap @a @3", unchanged},
	})
}

func TestCheckRejects(t *testing.T) {
	const fork = "If < x y -> 2 1 | "
	for _, tt := range []struct{ name, graph, want string }{
		{"a use before its value", "a=Add b x; b=Add x y; Return a", "not available"},
		{"a value from a sibling", fork + "a=Add x y; Return a | Return a", "not available"},
		{"a phi with its edges swapped", fork + "a=Add x y; Goto -> 3 | Goto -> 3 | m=Phi x a; Return m", "not available"},
		{"a phi with an argument too many", fork + "Goto -> 3 | Goto -> 3 | m=Phi x y n; Return m", "does not match"},
		{"a phi of two kinds", fork + "Goto -> 3 | Goto -> 3 | m=Phi x l; Return m", "wrong kind"},
		{"a critical edge", fork + "Goto -> 2 | Return", "edge"},
		{"a loop with two ways to its header", fork + "Goto -> 3 | Goto -> 3 | Goto -> 3", "edge"},
		{"two terminators", "Return; Return", "misplaced"},
	} {
		g := jittest.ReadGraph(tt.graph)
		if err := g.RunPass("order"); err != nil {
			t.Fatal(err)
		}
		if err := g.Check(); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: Check() = %v, want an error with %q", tt.name, err, tt.want)
		}
	}
}

func TestLocks(t *testing.T) {
	testPass(t, pass("locks"), []rewrite{
		{"two uses join", "Lock p; Unlock p; Store +12 p x; Lock p; Unlock p; Return", "Lock p; Store +12 p x; Unlock p; Return"},
		{"of another object", "Lock p; Unlock p; Lock q; Unlock q; Return", unchanged},
		{"a check could leave between", "Lock p; Unlock p; c=CheckNull q; Lock p; Unlock p; Return", unchanged},
		{"a call could wait between", "Lock p; Unlock p; Call 0; Lock p; Unlock p; Return", unchanged},
		{"a loop with a call", loop("", "0", "n", "Lock p; Call 0; Unlock p; "), unchanged},
		{"a loop that could leave unlocked", loop("", "0", "n", "c=CheckBounds i x; Lock p; Unlock p; "), unchanged},
	})
}

func TestEveryArgumentCountsInAValuesNumber(t *testing.T) {
	testPass(t, pass("number"), []rewrite{{"two addends", "e=Neg.D d; a=MulAdd.D d d d; b=MulAdd.D d d e; Call 0 a b; Return", unchanged}})
}
