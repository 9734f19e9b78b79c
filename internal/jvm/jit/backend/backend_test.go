package backend_test

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/code"
)

var underTest backend.Processor

// TestMain runs the tests for this processor, and again for each older one of its family.
func TestMain(m *testing.M) {
	all := []backend.Processor{jit.Processor()}
	switch host := all[0].(type) {
	case amd64.Processor:
		if host.AVX512 {
			all = append(all, amd64.Processor{Level: host.Level})
		}
		for level := host.Level + 1; level <= x64.V1; level++ {
			all = append(all, amd64.Processor{Level: level})
		}
	case arm64.Processor:
		if host.Atomics {
			all = append(all, arm64.Processor{})
		}
	}
	for _, underTest = range all {
		if m.Run() != 0 {
			fmt.Printf("the processor was %#v\n", underTest)
			return
		}
	}
}

// A processor runs code up to its first stop, with no compiler to serve it.
type processor struct {
	thread *vm.Stack // whose thread the routines see, or nil
	*backend.Target
	pages *code.Pages
	used  int
}

func newProcessor(t *testing.T) *processor {
	if underTest == nil {
		t.Skip("this processor cannot run the code")
	}
	pages, err := code.Map(4 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pages.Close() })
	return &processor{pages: pages}
}

func (p *processor) serve(machine *vm.VM) { p.serveUnder(machine, machine.Heap.Barrier()) }

func (p *processor) serveUnder(machine *vm.VM, writes barrier.Barrier) {
	p.Target = jvmtest.Must(backend.NewTarget(underTest, machine, writes, func(a backend.Image) (uintptr, error) { return p.place(a), nil }))
}

func (p *processor) place(a backend.Image) uintptr {
	address := uintptr(unsafe.Pointer(&p.pages.Bytes()[p.used]))
	if err := p.pages.Write(p.used, a.Link(address)); err != nil {
		panic(err)
	}
	p.used += (a.Len() + 63) &^ 63
	return address
}

func (p *processor) compile(f *ssa.Func, m *class.Method) uintptr {
	if err := f.Optimize(true, nil); err != nil {
		panic(err)
	}
	return p.place(jvmtest.Must(p.Assemble(f, m)))
}

func (p *processor) run(address uintptr, s *vm.Stack) (vm.Value, backend.Stop) {
	c := &backend.Context{Stack: s}
	if p.thread != nil {
		c.Thread = p.thread.CurrentThread()
	}
	*s.ReturnAddress() = p.WayOut
	p.Start(c, s.FP, address)
	return vm.Value(c.Value), c.Stop
}

func TestOperationsOnEdgeValues(t *testing.T) {
	p := newProcessor(t)
	jittest.Run(t, func(th *vm.Thread) {
		p.serve(th.VM())
		for _, o := range jittest.Operations(th) {
			registers := jvmtest.Must(ir.Translate(o.Method, th.VM().Classes.Space, ir.Hooks{}))
			var address uintptr
			th.WithLeaf(func(l vm.Leaf) { address = p.compile(jittest.ParseFor(underTest.Has, l, registers, 0), o.Method) })
			for _, c := range o.Calls {
				got, stop := p.run(address, jittest.NewStack(c.Args...))
				if c.Throws && stop != backend.Waiting || !c.Throws && (stop != backend.Returned || !o.Gives(c, got)) {
					t.Errorf("%s of %#x gives %#x and the stop %d, want %#x", o.Name, c.Args, got, stop, c.Want)
					break
				}
			}
		}
	})
}

// TestOperationsWithoutABytecode takes those that only intrinsics make.
func TestOperationsWithoutABytecode(t *testing.T) {
	type binary = func(a, b int64) int64
	unary := func(f func(uint64) int) binary { return func(a, _ int64) int64 { return int64(f(uint64(a))) } }
	least, most := func(a, b int64) int64 { return min(a, b) }, func(a, b int64) int64 { return max(a, b) }
	ofDoubles := func(f func(x, y float64) float64) binary {
		return func(a, b int64) int64 { return vm.Double(f(vm.Long(a).Double(), vm.Long(b).Double())).Long() }
	}
	abs := func(a, _ int64) int64 { return max(a, -a) }
	p := newProcessor(t)
	jittest.Run(t, func(th *vm.Thread) {
		p.serve(th.VM())
		for _, tt := range []struct {
			graph string
			kind  class.Kind
			want  binary
		}{
			{"r=Min x y", class.Int, least},
			{"r=Max x y", class.Int, most},
			{"r=Abs x", class.Int, func(a, b int64) int64 { return int64(int32(abs(a, b))) }},
			{"r=PopCount x", class.Int, unary(func(a uint64) int { return bits.OnesCount32(uint32(a)) })},
			{"r=LeadingZeros x", class.Int, unary(func(a uint64) int { return bits.LeadingZeros32(uint32(a)) })},
			{"r=TrailingZeros x", class.Int, unary(func(a uint64) int { return bits.TrailingZeros32(uint32(a)) })},
			{"r=ReverseBytes x", class.Int, func(a, _ int64) int64 { return int64(int32(bits.ReverseBytes32(uint32(a)))) }},
			{"r=Min.J a b", class.Long, least},
			{"r=Max.J a b", class.Long, most},
			{"r=Abs.J a", class.Long, abs},
			{"r=PopCount a", class.Long, unary(bits.OnesCount64)},
			{"r=LeadingZeros a", class.Long, unary(bits.LeadingZeros64)},
			{"r=TrailingZeros a", class.Long, unary(bits.TrailingZeros64)},
			{"r=ReverseBytes.J a", class.Long, func(a, _ int64) int64 { return int64(bits.ReverseBytes64(uint64(a))) }},
			{"r=MulHigh.J a b", class.Long, func(a, b int64) int64 {
				product := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
				return product.Rsh(product, 64).Int64()
			}},
			{"e=Bits.D a; f=Abs.D e; r=Bits.J f", class.Double, func(a, _ int64) int64 { return a & math.MaxInt64 }},
			{"r=Rotate x 7", class.Int, func(a, _ int64) int64 { return int64(int32(bits.RotateLeft32(uint32(a), -7))) }},
			{"r=Rotate.J a 41", class.Long, func(a, _ int64) int64 { return int64(bits.RotateLeft64(uint64(a), -41)) }},
			{"e=Bits.D a; f=Rint.D e; r=Bits.J f", class.Double, ofDoubles(func(x, _ float64) float64 { return math.RoundToEven(x) })},
			{"e=Bits.D a; f=Floor.D e; r=Bits.J f", class.Double, ofDoubles(func(x, _ float64) float64 { return math.Floor(x) })},
			{"e=Bits.D a; f=Ceil.D e; r=Bits.J f", class.Double, ofDoubles(func(x, _ float64) float64 { return math.Ceil(x) })},
			{"e=Bits.D a; g=Bits.D b; f=Min.D e g; r=Bits.J f", class.Double, ofDoubles(func(x, y float64) float64 { return min(x, y) })},
			{"e=Bits.D a; g=Bits.D b; f=Max.D e g; r=Bits.J f", class.Double, ofDoubles(func(x, y float64) float64 { return max(x, y) })},
		} {
			f := jittest.ReadGraph("a=Param.J; b=Param.J +1; " + tt.graph + "; Return r").Func
			if slices.ContainsFunc(f.Blocks[0].Values, func(v *ssa.Value) bool { return len(v.Args) > 0 && !p.Processor.Has(v.Op, v.Args[0].Kind) }) {
				continue
			}
			address := p.compile(f, th.VM().ObjectClass().MethodNamed("toString"))
			for _, a := range jittest.Edges(tt.kind) {
				for _, b := range jittest.Edges(tt.kind) {
					got, stop := p.run(address, jittest.NewStack(a, b))
					want := vm.Long(tt.want(a.Long(), b.Long()))
					if bothNaN := tt.kind == class.Double && math.IsNaN(got.Double()) && math.IsNaN(want.Double()); stop != backend.Returned || got != want && !bothNaN {
						t.Errorf("%s of %#x and %#x gives %#x and the stop %d", tt.graph, a, b, got, stop)
					}
				}
			}
		}
	})
}

func TestWritesDoEachHalfOfTheBarrier(t *testing.T) {
	p := newProcessor(t)
	jittest.CheckBarriers(t, func(l vm.Leaf, w jittest.Write) bool {
		p.serveUnder(l.VM(), w.Barrier)
		_, stop := p.run(p.compile(jittest.Parse(l, w.Code, 0), w.Code.Method), w.Stack)
		return stop == backend.Returned
	}, func(w jittest.Write) bool { return w.Logs && w.Full })
}

// TestRawWritesMarkTheirCards takes only the second half: the parser leaves a write that logs to its native.
func TestRawWritesMarkTheirCards(t *testing.T) {
	p := newProcessor(t)
	jittest.Run(t, func(th *vm.Thread) {
		const index = 300
		objects, offset := th.VM().ObjectClass(), vm.ElementOffset(class.Reference, index)
		p.serve(th.VM())
		for _, write := range []string{"RawStore.L p l q", "r=RawSwap.L p l q", "r=RawExchange.L p l q null"} {
			array := jvmtest.Must(th.NewArray(objects, index+1))
			th.WithLeaf(func(l vm.Leaf) {
				r := l.Ref(array)
				card := int((r.Offset() + offset) >> barrier.CardShift)
				cards := make([]byte, card+2)
				p.serveUnder(l.VM(), barrier.Barrier{Cards: unsafe.Pointer(&cards[0])})
				address := p.compile(jittest.ReadGraph(write+"; Return").Func, objects.MethodNamed("toString"))
				p.run(address, jittest.NewStack(0, 0, 0, vm.Value(offset), 0, vm.Value(r), vm.Value(r)))
				if dirty := slices.Index(cards, barrier.DirtyCard); dirty != card || l.Load(r, offset) != r {
					t.Errorf("%s leaves %d and dirties card %d, want %d and %d", write, l.Load(r, offset), dirty, r, card)
				}
			})
		}
	})
}

// TestNewCodeReplacesOldCodeThatHasRun needs the instruction caches, or an emulator, to be told.
func TestNewCodeReplacesOldCodeThatHasRun(t *testing.T) {
	p := newProcessor(t)
	jittest.Run(t, func(th *vm.Thread) {
		p.serve(th.VM())
		start := p.used
		for n := range 3 {
			p.used = start
			address := p.compile(jittest.ReadGraph(fmt.Sprint("Return ", n)).Func, th.VM().ObjectClass().MethodNamed("toString"))
			if got, _ := p.run(address, jittest.NewStack()); got.Long() != int64(n) {
				t.Errorf("version %d of the code gives %d", n, got)
			}
		}
	})
}

// TestRemaindersAreExact takes quotients of every size, which arm64 divides in several steps.
func TestRemaindersAreExact(t *testing.T) {
	p := newProcessor(t)
	jittest.Run(t, func(th *vm.Thread) {
		p.serve(th.VM())
		graph := jittest.ReadGraph("a=Param.D; b=Param.D +1; r=Rem.D a b; Return r")
		address, random := p.compile(graph.Func, th.VM().ObjectClass().MethodNamed("toString")), rand.New(rand.NewPCG(5, 6))
		for i := range 3000 {
			x, y := math.Float64frombits(random.Uint64()), math.Float64frombits(random.Uint64()>>(i%2*random.IntN(64)))
			if i%3 == 0 { // just short of a multiple, so that the quotient rounds up
				x = math.Nextafter(y*float64(random.Uint64()>>random.IntN(64)), 0)
			}
			got, _ := p.run(address, jittest.NewStack(vm.Double(x), vm.Double(y)))
			if want := math.Mod(x, y); got != vm.Double(want) && (!math.IsNaN(want) || !math.IsNaN(got.Double())) {
				t.Errorf("%x %% %x = %x, want %x", x, y, got.Double(), want)
				return
			}
		}
	})
}

// TestAFaultIsAPanic matters to a Go program that embeds a VM, and would otherwise be ended.
func TestAFaultIsAPanic(t *testing.T) {
	p := newProcessor(t)
	jittest.Run(t, func(th *vm.Thread) {
		p.serve(th.VM())
		address := p.compile(jittest.ReadGraph("r=RawLoad p l; Return r").Func, th.VM().ObjectClass().MethodNamed("toString"))
		defer func() {
			if _, ok := recover().(runtime.Error); !ok {
				t.Error("a load from address 0 has not panicked")
			}
		}()
		p.run(address, jittest.NewStack())
	})
}
