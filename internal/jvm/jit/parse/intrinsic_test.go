package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/core"
	bc "github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// becomes is what the graph of a call has in its place.
var becomes = map[intrinsic.ID]string{
	intrinsic.Clone: "=LoadElement", intrinsic.Materialize: "=Mirror #[Ljava/lang/Object;; Return", intrinsic.NewArray: "=NewArray", intrinsic.AllocateInstance: "=New #java/lang/Object",
	intrinsic.IsArray: "Return 1", intrinsic.IsPrimitive: "Return 0", intrinsic.IsInterface: "Return 0", intrinsic.IsCompileConstant: "Return 0",
	intrinsic.IsHidden: "Return 0", intrinsic.Modifiers: "Return 1041", intrinsic.Superclass: "=Mirror #java/lang/Object; Return",
	intrinsic.IsAssignableFrom: "Return 1", intrinsic.MultiplyAdd: "=MulAdd",
	intrinsic.IsInstance: "=InstanceOf", intrinsic.Cast: "=CheckCast", intrinsic.ComponentType: "=Mirror #java/lang/Object",
	intrinsic.Min: "=Min", intrinsic.Max: "=Max", intrinsic.Abs: "=Abs", intrinsic.MultiplyHigh: "=MulHigh", intrinsic.SameBits: "=Bits",
	intrinsic.BitCount: "=PopCount", intrinsic.LeadingZeros: "=LeadingZeros", intrinsic.TrailingZeros: "=TrailingZeros",
	intrinsic.ReverseBytes: "=ReverseBytes", intrinsic.CheckIndex: "=CheckBounds", intrinsic.CurrentThread: "=CurrentThread",
	intrinsic.Referent: "=Load volatile", intrinsic.RefersTo: "=Test ==", intrinsic.ReachabilityFence: "KeepAlive a",
	intrinsic.CRC32Byte: "=RawLoad", intrinsic.Rint: "=Rint", intrinsic.Floor: "=Floor", intrinsic.Ceil: "=Ceil", intrinsic.MultiplyExact: "=MulHigh", intrinsic.ProfileBoolean: "Return a", intrinsic.Box: "=Phi", intrinsic.ArrayLength: "=Length",
	intrinsic.Sin: "=MulAdd", intrinsic.Cos: "=MulAdd", intrinsic.Tan: "=Div", intrinsic.Exp: "=MulAdd", intrinsic.Log: "=MulAdd", intrinsic.Log10: "=MulAdd", intrinsic.Power: "=Rint",
	intrinsic.GetUTF16: "=LoadElement", intrinsic.PutUTF16: "StoreElement",
	intrinsic.SpinWait: "Fence +1;", intrinsic.Fence: "Fence;", intrinsic.FullFence: "Fence volatile", intrinsic.UnsafeAccess: "RawExchange",
}

func TestEachLineOfTheTableIsParsed(t *testing.T) {
	jittest.Run(t, func(th *vm.Thread) {
		found := map[intrinsic.ID]bool{intrinsic.CallerClass: true} // it takes two frames: see TestGraphs
		lines := intrinsic.For(intrinsic.Graph)
		for _, line := range lines {
			c := jvmtest.Must(th.Loading.InitializedClass(line.Class))
			if line.ID == intrinsic.Box { // it needs the cache
				jvmtest.Must(th.CallLibrary(line.Class, line.Name+line.Descriptor, 0))
			}
			var graphs []string
			for i := range c.Methods {
				if m := &c.Methods[i]; intrinsic.Of(c.Name, m.Name, m.Descriptor) == line && line.ID != intrinsic.CallerClass && m.Name[0] != '<' {
					graphs = append(graphs, graphOf(th, callOf(th, m, line.ID), 0))
				}
			}
			// Some overloads are declined, and some lines are for other versions of the JDK.
			want := becomes[line.ID]
			if slices.ContainsFunc(graphs, func(g string) bool { return want != "" && strings.Contains(g, want) }) {
				found[line.ID] = true
			} else if graphs != nil {
				t.Errorf("%s.%s does not become %q: %q", line.Class, line.Name, want, graphs)
			}
		}
		for _, line := range lines {
			if !found[line.ID] {
				t.Errorf("nothing stands for %s.%s", line.Class, line.Name)
			}
		}
	})
}

// callOf returns code that passes its parameters to m, or a constant where the
// intrinsic needs one. It is resolved by hand, since m may be private.
func callOf(th *vm.Thread, m *class.Method, id intrinsic.ID) *ir.Code {
	typeOf := func(k class.Kind) string { return strings.Replace(string(k), "L", "Ljava/lang/Object;", 1) }
	variant := func(forInt bc.Op, k class.Kind) bc.Op {
		if k == class.Void {
			return bc.Return
		}
		return forInt + bc.Op(strings.IndexByte("IJFDL", byte(k.Computational())))
	}
	objects := th.VM().ObjectClass().Array()
	constant, constantAt, op := objects, -1, ir.Mirror
	switch {
	case id == intrinsic.Clone:
		constantAt, op = 0, ir.NewArray
	case id == intrinsic.AllocateInstance:
		constant, constantAt = objects.Component, 1
	case id == intrinsic.NewArray:
		constant, constantAt = objects.Component, 0
	case m.Class.Name == "java/lang/Class", id == intrinsic.Materialize:
		constantAt = 0
	}
	var body classtest.Parts
	params, local := "", 0
	for i, k := range m.Traits().Params {
		switch {
		case i != constantAt && id != intrinsic.IsAssignableFrom:
			body = append(body, variant(bc.Iload, k), local)
		case op == ir.NewArray:
			body = append(body, bc.Iconst1, bc.Anewarray, classtest.ClassRef("X"))
		default:
			body = append(body, bc.LdcW, classtest.ClassRef("X"))
		}
		params, local = params+typeOf(k), local+max(int(k.Size())/4, 1)
	}
	descriptor := fmt.Sprintf("(%s)%s", params, typeOf(m.Traits().Result))
	caller := jittest.Define(th, descriptor, body, bc.Invokestatic, classtest.Ref("X f "+descriptor), variant(bc.Ireturn, m.Traits().Result))
	code := jvmtest.Must(ir.Translate(caller, th.VM().Classes.Space, ir.Hooks{}))
	for n := range code.Instrs {
		if i := &code.Instrs[n]; code.IsCall(n) {
			i.X = int32(m.Entry)
			i.Quicken(ir.CallStatic)
		} else if i.Op == ir.Resolve {
			i.Y = uint32(constant.ID)
			i.Quicken(op)
		}
	}
	return code
}

func TestAccessesThatLogAreLeftToNatives(t *testing.T) {
	for _, collector := range core.Collectors() {
		t.Run(collector, func(t *testing.T) {
			machine := jvmtest.Boot(t, func(cfg *vm.Config) { cfg.Heap.Collector = collector })
			before := machine.Heap.Barrier().Before
			jvmtest.Do(t, machine, func(th *vm.Thread) error {
				for _, tt := range []struct {
					class, method, operation string
					inline                   bool
				}{
					{"jdk/internal/misc/Unsafe", "putReference", "RawStore", before == barrier.NoLog},
					{"jdk/internal/misc/Unsafe", "compareAndSetReference", "RawExchange", before == barrier.NoLog},
					{"java/lang/ref/Reference", "get", "=Load", before != barrier.Snapshot},
				} {
					m := jvmtest.Must(th.Loading.InitializedClass(tt.class)).MethodNamed(tt.method)
					if got := graphOf(th, callOf(th, m, m.Traits().Intrinsic), 0); strings.Contains(got, tt.operation) != tt.inline {
						t.Errorf("%s is %s; want it inline: %t", tt.method, got, tt.inline)
					}
				}
				return nil
			})
		})
	}
}
