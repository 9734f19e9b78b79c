package interp_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/interp"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// thrown describes the exception that an error stands for, if there is one.
func thrown(th *vm.Thread, err error) string {
	if err == nil {
		return "nothing"
	}
	return th.Describe(jvmtest.Must(th.Catch(err)))
}

func TestOperationsOnEdgeValues(t *testing.T) {
	jittest.Run(t, func(th *vm.Thread) {
		for _, o := range jittest.Operations(th) {
			for _, c := range o.Calls {
				got, err := th.Call(o.Method, c.Args...)
				if threw := thrown(th, err); c.Throws != (threw == "java.lang.ArithmeticException: / by zero") || !c.Throws && (err != nil || !o.Gives(c, got)) {
					t.Errorf("%s of %#x gives %#x and throws %s, want %#x", o.Name, c.Args, got, threw, c.Want)
					break
				}
			}
		}
	})
}

func TestWritesDoEachHalfOfTheBarrier(t *testing.T) {
	caller := []ir.Instr{{Op: ir.CallStatic}, {Op: ir.Profile}, {Op: ir.Exit}}
	jittest.CheckBarriers(t, func(l vm.Leaf, w jittest.Write) bool {
		l.VM().Link(w.Stack.Position, &caller[0], w.Code.Method.Entry)
		w.Stack.PC = &w.Code.Instrs[0]
		return interp.RunFast(l.VM(), w.Barrier, w.Stack)
	}, func(w jittest.Write) bool {
		b := w.Barrier
		return w.Logs && (w.Full || b.Before == barrier.Coalescing) || w.Volatile && (b.Logs() || !b.MarksCards())
	})
}

func TestSamples(t *testing.T) {
	samples := jittest.CompileSamples(t)
	for name, test := range map[string]func(*testing.T, *vm.Thread, *class.Class){
		"quickening": testQuickening, "exceptions": testExceptions, "switches": testSwitches,
	} {
		t.Run(name, func(t *testing.T) {
			samples.Run(t, jit.Config{Interpret: true}, func(th *vm.Thread, c *class.Class) { test(t, th, c) })
		})
	}
}

func operations(code *ir.Code) (ops []ir.Op) {
	for _, i := range code.Instrs {
		ops = append(ops, i.Op)
	}
	return ops
}

func testQuickening(t *testing.T, th *vm.Thread, c *class.Class) {
	for _, tt := range []struct {
		method string
		result int32
		want   []ir.Op // with Resolve only if one is to stay
	}{
		{"fields", 0x10000, []ir.Op{ir.New, ir.CallDirect, ir.PutBool, ir.Put8, ir.Put16, ir.PutVolatile, ir.Get8, ir.GetChar, ir.GetShort, ir.Get32}},
		{"statics", 5, []ir.Op{ir.PutStatic64, ir.GetStatic64}},
		{"calls", 8, []ir.Op{ir.CallVirtual, ir.SqrtD, ir.ClassOf, ir.Mirror}},
		{"types", 5, []ir.Op{ir.NewArray, ir.InstanceOf, ir.CheckCast, ir.Constant}},
		{"untaken", 1, []ir.Op{ir.Resolve}},
		{"castOfNull", 1, []ir.Op{ir.Resolve}},
		{"starts", 1, []ir.Op{ir.GetStatic32}},
	} {
		m := c.MethodNamed(tt.method)
		for run := range 3 { // a class may be initialised only by the first
			if got := jvmtest.Must(th.Call(m)).Int(); got != tt.result {
				t.Errorf("run %d of %s gives %d, want %d", run, tt.method, got, tt.result)
			}
		}
		ops := operations(th.VM().Code(m))
		for _, op := range append(tt.want, ir.Resolve) {
			if slices.Contains(ops, op) != slices.Contains(tt.want, op) {
				t.Errorf("%s has the operations %v, want %v", tt.method, ops, tt.want)
			}
		}
	}
	// Other threads can call a method of an instance, and must still stop at a static of a class that is being initialised.
	if ops := operations(th.VM().Code(jittest.Load(th, "Samples$Starting").MethodNamed("read"))); ops[0] != ir.Resolve {
		t.Errorf("an instruction was replaced during initialisation: %v", ops)
	}
}

func testExceptions(t *testing.T, th *vm.Thread, c *class.Class) {
	for _, tt := range []struct{ method, want string }{
		{"nullField", "NullPointerException"},
		{"negativeIndex", "ArrayIndexOutOfBoundsException: Index -1 out of bounds for length 2"},
		{"indexAtLength", "ArrayIndexOutOfBoundsException: Index 2 out of bounds for length 2"},
		{"negativeLength", "NegativeArraySizeException: -1"},
		{"badStore", "ArrayStoreException: java.lang.String"},
		{"badCast", "ClassCastException: class java.lang.String cannot be cast to class Samples$Shape"},
		{"throwsNull", "NullPointerException"},
		{"recurses", "StackOverflowError"},
		{"failsToStart", "ExceptionInInitializerError"},
		{"failsToStart", "NoClassDefFoundError"},
	} {
		_, err := th.Call(c.MethodNamed(tt.method))
		if got := thrown(th, err); !strings.HasPrefix(got, "java.lang."+tt.want) {
			t.Errorf("%s throws %s, want %s", tt.method, got, tt.want)
		}
	}
	if got := jvmtest.Must(th.Call(c.MethodNamed("unwinds"))); got != 123 {
		t.Errorf("unwinding took the path %d, want 123", got)
	}
}

func testSwitches(t *testing.T, th *vm.Thread, c *class.Class) {
	for method, keys := range map[string][]vm.Value{"dense": {vm.Int(-1), 0, 1}, "sparse": {vm.Int(math.MinInt32), 7, math.MaxInt32}} {
		for _, key := range jittest.Edges(class.Int) {
			if got, want := jvmtest.Must(th.Call(c.MethodNamed(method), key)), vm.Int(slices.Index(keys, key)+1); got != want {
				t.Errorf("%s(%d) = %d, want %d", method, key.Int(), got, want)
			}
		}
	}
}
