package jit_test

import (
	"testing"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// The figures of docs/compiler.md.
const (
	hotCalls        = 768
	hotTrips        = 60_000
	busyTrips       = 4 * 8191
	toleratedTraps  = 24
	confirmingTraps = 4
)

// A policy is one test's VM.
type policy struct {
	*testing.T
	*jit.Compiler
	th      *vm.Thread
	samples *class.Class
	bytes   []byte // of that class
}

func TestPolicy(t *testing.T) {
	if jit.Processor() == nil {
		t.Skip("there is no compiler for this processor")
	}
	samples := jittest.CompileSamples(t)
	for name, test := range map[string]func(*policy){
		"a long loop is compiled while it runs":  (*policy).longLoop,
		"traps discard code, ever more slowly":   (*policy).traps,
		"its method follows at the next call":    (*policy).laterLoop,
		"a refuted guess is given up sooner":     (*policy).refutedGuess,
		"an exception gets a path of its own":    (*policy).exceptions,
		"a failed guess is not made again":       (*policy).failedGuess,
		"a brief loop gets no guess":             (*policy).briefLoop,
		"a busy method is compiled again":        (*policy).busyMethod,
		"thrifty code outlasts a failed retry":   (*policy).failedFullCompilation,
		"reading a final static keeps it so":     (*policy).finalStatic,
		"a long loop leaves its thrifty code":    (*policy).outgrownFrame,
		"a short loop that becomes long":         (*policy).lengthenedLoop,
		"a short loop that stays short":          (*policy).shortLoop,
		"code is freed only once it has stopped": (*policy).sweeping,
		"an unloaded class leaves nothing":       (*policy).unloading,
	} {
		t.Run(name, func(t *testing.T) {
			bytes := classtest.Read(t, string(samples), "Samples")
			samples.Run(t, jit.Config{Verify: true, Foreground: true}, func(th *vm.Thread, c *class.Class) {
				test(&policy{t, th.VM().Compiler().(*jit.Compiler), th, c, bytes})
			})
		})
	}
}

// callsUntil calls a method, checking each result, until it is compiled or no longer is.
// It returns how many calls that took, or 0 if it never happened.
func (p *policy) callsUntil(compiled bool, m *class.Method, want int32, args ...vm.Value) int {
	for calls := 1; calls <= 4*hotCalls; calls++ {
		if got := jvmtest.Must(p.th.Call(m, args...)).Int(); got != want {
			p.Errorf("call %d of %s gives %d, want %d", calls, m.Name, got, want)
			return 0
		} else if p.IsCompiled(m) == compiled {
			return calls
		}
	}
	return 0
}

func (p *policy) expect(what string, got, want int) {
	p.Helper()
	if got != want {
		p.Errorf("%s: %d, want %d", what, got, want)
	}
}

func (p *policy) longLoop() {
	m, short := p.samples.MethodNamed("sum"), hotTrips-1
	p.expect("the sum", int(jvmtest.Must(p.th.Call(m, vm.Int(short)))), short*(short-1)/2)
	p.expect("loops compiled before the threshold", p.CompiledLoops(m), 0)
	p.expect("the sum", int(jvmtest.Must(p.th.Call(m, 1000))), 499_500)
	p.expect("loops compiled after it", p.CompiledLoops(m), 1)
	p.expect("further calls to compile the method", p.callsUntil(true, m, 0, 0), 1)
}

func (p *policy) traps() {
	m := p.samples.MethodNamed("rare")
	for which := range int32(2) {
		p.expect("calls to compile", p.callsUntil(true, m, which, vm.Int(which)), hotCalls)
		p.expect("traps to discard", p.callsUntil(false, m, which+1, vm.Int(which+1)), toleratedTraps)
	}
	p.expect("calls to compile after two discards", p.callsUntil(true, m, 0, 0), 2*hotCalls)
	p.expect("traps to discard code that has seen every path", p.callsUntil(false, m, 2, 2), 0)
}

// laterLoop goes on in the interpreter after its first loop, whose code has never seen the second run.
func (p *policy) laterLoop() {
	m := p.samples.MethodNamed("twoLoops")
	p.expect("the trips", int(jvmtest.Must(p.th.Call(m, hotTrips+1000, 1000))), hotTrips+2000)
	p.expect("further calls to compile the method", p.callsUntil(true, m, 0, 0, 0), 1)
}

func (p *policy) refutedGuess() {
	inner, outer := p.samples.MethodNamed("rare"), p.samples.MethodNamed("callsRare")
	p.callsUntil(true, inner, 0, 0)
	p.callsUntil(true, outer, 0, 0)
	p.expect("traps to discard", p.callsUntil(false, inner, 1, 1), toleratedTraps)
	p.expect("traps to discard a copy", p.callsUntil(false, outer, 1, 1), confirmingTraps)
}

func (p *policy) exceptions() {
	m := p.samples.MethodNamed("divide")
	p.expect("calls to compile", p.callsUntil(true, m, 3, 6, 2), hotCalls)
	p.expect("exceptions to discard", p.callsUntil(false, m, -1, 6, 0), toleratedTraps)
	p.expect("calls to compile again", p.callsUntil(true, m, -1, 6, 0), hotCalls)
	p.expect("exceptions to discard again", p.callsUntil(false, m, -1, 6, 0), 0)
}

func (p *policy) failedGuess() {
	m, array := p.samples.MethodNamed("find"), jvmtest.Must(p.th.NewArray(p.th.VM().Primitive(class.Int), 4)).Value()
	for i := range 3 {
		p.th.SetElement(array.Handle(), i, 1)
	}
	const calls = hotCalls - 7*vm.TripsPerNotice/16 // its trips count too
	p.expect("calls to compile", p.callsUntil(true, m, 3, array, 4), calls)
	p.expect("failed guesses to discard", p.callsUntil(false, m, 3, array, 5), toleratedTraps)
	p.expect("calls to compile again", p.callsUntil(true, m, 3, array, 5), calls)
	p.expect("calls to discard again", p.callsUntil(false, m, 3, array, 5), 0)
}

func (p *policy) briefLoop() {
	m, array := p.samples.MethodNamed("find"), jvmtest.Must(p.th.NewArray(p.th.VM().Primitive(class.Int), 1)).Value()
	p.expect("calls to compile", p.callsUntil(true, m, 0, array, 1), hotCalls)
	p.expect("calls to discard", p.callsUntil(false, m, 0, array, 2), 0)
}

// thriftyCode compiles sum, whose loop is then worth a copy.
func (p *policy) thriftyCode() *class.Method {
	m := p.samples.MethodNamed("sum")
	if p.callsUntil(true, m, 45, 10) == 0 || !p.IsStinted(m) {
		p.Error("the first code is not thrifty")
	}
	return m
}

func (p *policy) busyMethod() {
	m, calls := p.thriftyCode(), 0
	for ; p.IsStinted(m) && calls < busyTrips; calls++ {
		p.expect("the sum", int(jvmtest.Must(p.th.Call(m, 100))), 4950)
	}
	if trips := 100 * calls; trips < busyTrips/2 || trips > busyTrips || !p.IsCompiled(m) || p.CompiledLoops(m) != 0 {
		p.Errorf("compiled again after %d trips; compiled: %t, with %d loops", trips, p.IsCompiled(m), p.CompiledLoops(m))
	}
}

func (p *policy) failedFullCompilation() {
	m := p.thriftyCode()
	failures := p.BreakProcessor()
	for range 4 * busyTrips / 100 {
		p.expect("the sum", int(jvmtest.Must(p.th.Call(m, 100))), 4950)
	}
	p.expect("attempts", *failures, 1)
	if !p.IsCompiled(m) || !p.IsStinted(m) {
		p.Error("the thrifty code is gone")
	}
}

// finalStatic matters on JDK 17, whose reflection reads through Unsafe.
func (p *policy) finalStatic() {
	jvmtest.Must(p.th.Call(p.samples.MethodNamed("reflect")))
	if !p.samples.FinalsStay.Holds() {
		p.Error("reflection, which refuses to write it, has ended the trust")
	}
	jvmtest.Must(p.th.Call(p.samples.MethodNamed("expose")))
	if p.samples.FinalsStay.Holds() {
		p.Error("it is trusted though Unsafe has given out its offset")
	}
}

func (p *policy) outgrownFrame() {
	m, n := p.thriftyCode(), int32(2*busyTrips+2*hotTrips)
	p.expect("the sum", int(jvmtest.Must(p.th.Call(m, vm.Int(n))).Int()), int(int32(int64(n)*int64(n-1)/2)))
	p.expect("loops compiled", p.CompiledLoops(m), 1)
}

func (p *policy) lengthenedLoop() {
	m := p.samples.MethodNamed("sum")
	p.callsUntil(true, m, 0, 1)
	if p.IsStinted(m) || p.callsUntil(false, m, 499_500, 1000) == 0 || p.callsUntil(true, m, 499_500, 1000) == 0 {
		p.Error("it was not compiled again")
	}
	p.expect("calls to discard the new code", p.callsUntil(false, m, 499_500, 1000), 0)
}

func (p *policy) shortLoop() {
	m := p.samples.MethodNamed("sum")
	p.callsUntil(true, m, 1, 2)
	for range 200 { // some ten probes
		p.expect("calls to discard", p.callsUntil(false, m, 1, 2), 0)
	}
}

func (p *policy) sweeping() {
	m, hook := p.samples.MethodNamed("outer"), func() {}
	p.th.VM().Bind(p.samples.MethodNamed("hook"), &vm.Native{Func: func(*vm.Thread, []vm.Value) (vm.Value, error) { hook(); return 0, nil }})
	p.expect("calls to compile", p.callsUntil(true, m, 2, 1), hotCalls)
	var freed func() bool
	hook = func() {
		freed = p.Discard(m)
		if p.th.Collect(world.CauseExplicit); freed() {
			p.Error("code was freed under its frame")
		}
	}
	p.expect("calls that end in discarded code", p.callsUntil(false, m, 2, 1), 1)
	if p.th.Collect(world.CauseExplicit); !freed() {
		p.Error("discarded code outlived its last frame")
	}
}

func (p *policy) unloading() {
	mark := p.th.Mark()
	c := jvmtest.Must(p.th.Loading.DefineClass(vm.Definition{Loader: p.samples.Loader, Bytes: p.bytes, Hidden: true, Weak: true}))
	p.th.Mirror(c) // its only root
	if err := p.th.Linking.Initialize(c); err != nil {
		panic(err)
	}
	p.expect("calls to compile", p.callsUntil(true, c.MethodNamed("divide"), 3, 6, 2), hotCalls)
	if p.th.Collect(world.CauseExplicit); !p.Remembers(c) {
		p.Error("a live class was forgotten")
	}
	used := p.Usage().Used
	p.th.Release(mark)
	p.th.Collect(world.CauseExplicit)
	if p.th.Collect(world.CauseExplicit); p.Remembers(c) || p.Usage().Used >= used {
		p.Errorf("remembered: %t; %d bytes of code, %d before", p.Remembers(c), p.Usage().Used, used)
	}
}
