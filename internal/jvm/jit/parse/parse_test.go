package parse_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// graphOf returns the graph as it is parsed, and checks that the passes accept it.
// The parameter in register 0 is called a, the next b, and so on.
func graphOf(th *vm.Thread, code *ir.Code, entry int) (text string) {
	th.WithLeaf(func(l vm.Leaf) {
		g := jittest.Graph{Func: jittest.Parse(l, code, entry), Names: map[*ssa.Value]string{}}
		for i := 0; i < len(g.Blocks); i++ {
			for _, s := range g.Blocks[i].Succs {
				if !slices.Contains(g.Blocks, s) {
					g.Blocks = append(g.Blocks, s)
				}
			}
		}
		for _, v := range g.Blocks[0].Values {
			if v.Op == ssa.Param {
				g.Names[v] = string(rune('a' + v.Aux))
			}
		}
		text = g.String()
		if err := g.Optimize(true, nil); err != nil {
			panic(err)
		}
	})
	return text
}

// matches compares a graph with a text in which "?" is an address or an id.
func matches(graph, want string) bool {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\?`, `\d+`) + "$").MatchString(graph)
}

func TestGraphs(t *testing.T) {
	jittest.CompileSamples(t).Run(t, jit.Config{Interpret: true}, func(th *vm.Thread, c *class.Class) {
		jvmtest.Must(th.Call(c.MethodNamed("warm")))
		codeOf := func(method string) *ir.Code { return th.VM().Code(c.MethodNamed(method)) }
		for _, tt := range []struct{ name, method, want string }{
			{"an inlined check has both frames", "inlined", "Guard != b 0 @a @b @a; t1=Div a b; t2=Add t1 a; Return t2"},
			{"a cold call stays", "cold", "t1=Call ? a; Return t1"},
			{"one receiver", "one", "t1=CheckNull a @a; t2=CheckClass #Samples$Triangle t1 (mispredicted) @a; Return 3"},
			{"two receivers", "two", "t1=CheckNull a @a; t2=TypeID t1; If != t2 ? -> 1 2 | 1: t3=CheckClass #Samples$Square t1 (mispredicted) @a; Return 4 | " +
				"2: t4=Pin #Samples$Triangle t1; Return 3"},
			{"many receivers", "many", "t1=CheckNull a @a; t2=CallVirtual ? t1; Return t2"},
			{"a method that nothing overrides", "alone", "t1=CheckNull a @a; Return 1"},
			{"what has not run is a trap", "unreached", "If != a 0 -> 1 2 | 1: Trap (unreached) @b | 2: Return a"},
			{"a cast that has seen only null", "castOfNull", "Guard == a null (unreached) @a; Return null"},
			{"a final static", "constant", "t1=Mirror #Samples; Return 43"},
			{"a dead variable is in no state", "dead", "t1=CheckNull a @a @c; t2=Length t1; t3=Add t2 c; Return t3"},
			{"a handler keeps its variables, and is left out", "caught", "t1=CheckNull a @a @c; t2=Length t1; Return t2"},
			{"a throw jumps to its caller's handler", "rethrown", "If != a null -> 1 2 | 1: t1=Pin +? a; Return b | 2: t2=Raise @a @b; Throw t2"},
			{"only what a loop writes has a phi", "sum", "LoopEntry @b @0 @0; Goto -> 1 | 1: t1=Phi 0 t2; t3=Phi 0 t4; LoopHead @b @t1 @t3; If <= b t3 -> 2 3 | 2: Return t1 | " +
				"3: t2=Add t1 t3; t4=Add t3 1; Poll +1 (outgrown) @b @t2 @t4; Goto -> 1"},
		} {
			if got := graphOf(th, codeOf(tt.method), 0); !matches(got, tt.want) {
				t.Errorf("%s:\n got %s\nwant %s", tt.name, got, tt.want)
			}
		}

		sum := codeOf("sum")
		header := sum.Target(slices.IndexFunc(sum.Instrs, func(i ir.Instr) bool { return i.Op == ir.Loop }))
		if got, want := graphOf(th, sum, header), "LoopEntry @b @c @d; Goto -> 1 | 1: t1=Phi c t2; t3=Phi d t4; "; !strings.HasPrefix(got, want) {
			t.Errorf("from a loop, the live registers are the parameters:\n got %s\nwant %s", got, want)
		}
		jvmtest.Must(th.Call(c.MethodNamed("hot")))
		if got := graphOf(th, codeOf("cold"), 0); strings.Contains(got, "Call") || strings.Count(got, "Mul") != 7 {
			t.Errorf("a call that has become warm is not inlined: %s", got)
		}
		if got := graphOf(th, codeOf("caller"), 0); !strings.Contains(got, "Mirror #Samples") {
			t.Errorf("an inlined method does not know its caller: %s", got)
		}
	})
}

func TestAColdCallIsInlinedToSpareItsReceiver(t *testing.T) {
	jittest.CompileSamples(t).Run(t, jit.Config{Interpret: true}, func(th *vm.Thread, c *class.Class) {
		jvmtest.Must(th.Call(c.MethodNamed("makeTallies")))
		for method, inlined := range map[string]bool{"fresh": true, "given": false, "seldom": false, "seldomLocked": true} {
			if got := graphOf(th, th.VM().Code(c.MethodNamed(method)), 0); strings.Contains(got, "Mul") != inlined {
				t.Errorf("%s: inlined should be %t: %s", method, inlined, got)
			}
		}
	})
}

func TestALongLoopOnARarePathIsNotCold(t *testing.T) {
	jittest.CompileSamples(t).Run(t, jit.Config{Interpret: true}, func(th *vm.Thread, c *class.Class) {
		m := c.MethodNamed("nowAndThen")
		jvmtest.Must(th.Call(m, 2000))
		th.WithLeaf(func(l vm.Leaf) {
			f := jittest.Parse(l, th.VM().Code(m), 0)
			f.Has = func(op ssa.Op, _ class.Kind) bool { return !op.IsOptional() } // so that no loop is copied
			if err := f.Optimize(true, nil); err != nil {
				t.Error(err)
			}
			var cold []bool
			for _, b := range f.Blocks {
				if b.IsHeader() {
					cold = append(cold, b.Cold)
				}
			}
			if want := []bool{false, false, true}; !slices.Equal(cold, want) {
				t.Errorf("the outer, long and short loops are cold: %v, want %v", cold, want)
			}
		})
	})
}
