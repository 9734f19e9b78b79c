// Package jit compiles hot methods to machine code, and runs it.
//
// Package parse builds a graph from register code, ssa improves it, regalloc and
// backend make code of it. This package decides when and at what expense, keeps the code, serves its requests, and takes frames back to
// the interpreter when a guess fails.
//
// A method is parsed by the thread that made it hot, between two safepoints, and
// compiled in the background. Counts say when its code takes over, so a program
// with one thread runs the same way every time.
//
// Invariants:
//
//  1. Each guess has its own check, or is a [class.Assumption]. Discarding code
//     only stops new calls of it; invalidating it also sends its frames to the
//     interpreter, for which every safepoint has the state. It is freed once no frame uses it.
//  2. Code is reached only through its method's entry, or from a hot loop.
//  3. A frame keeps alive the classes that its code depends on; code without
//     frames goes when one of them does.
package jit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/parse"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Config is the compiler's settings.
type Config struct {
	Interpret         bool // compile nothing
	CompileAll        bool // compile each method at its first call
	Foreground        bool // the thread that makes a method hot compiles it, at once
	NoEscapeAnalysis  bool
	PrintSlowCode     bool
	PrintCompilation  bool
	PrintPasses       string // dump the graph of methods whose names hold this, after each pass
	Verify            bool   // check the graph after each pass
	DeoptimizeALot    bool   // leave compiled code at every chance
	ReservedCodeCache uint64 // in bytes; 0 for the default
}

// A Compiler is one VM's compiler and code.
type Compiler struct {
	config Config
	vm     *vm.VM
	target *backend.Target
	cache  *cache
	spent  atomic.Int64 // nanoseconds
	slow   *slowList    // or nil
	worker worker
	memory *parse.Memory // apart, since Go keeps what a pool lies in

	anyPending atomic.Bool

	mu        sync.Mutex            // never held across a safepoint
	routines  []intrinsic.Intrinsic // not yet bound
	methods   map[*class.Class]map[*ir.Code]*method
	assembled map[intrinsic.ID]uintptr // the routines
	relying   map[*class.Assumption][]*unit
	mortal    map[*unit]struct{}
	pending   []*job // in the background
	discarded []*unit
	compiled  int
	full      bool
}

// A method is the compiler's state for one method.
type method struct {
	flow                 *parse.Flow
	loops                map[int]*unit // by the instruction at which they start; nil if none can
	jobs                 map[int]*job  // likewise
	refuted              map[int]int   // by instruction: how many compilations there had been when a guess there last cost some code
	discards             int
	declines             int // of its intrinsic
	noSpeculate          bool
	busy                 bool // it is worth the full expense
	refused              bool
	loopFails, fullFails bool  // a compilation of one of its loops has failed; one of it all, at full expense
	failure              error // why it or one of its loops is not compiled
}

// A unit is one compilation: of a method, or from one of its loops on.
type unit struct {
	code    *ir.Code
	start   int // the instruction, or -1 for the whole method
	number  int
	parsed  int
	address uintptr
	span    span
	body    uintptr // from address
	stack   uintptr
	classes []*class.Class
	assumes []*class.Assumption

	exits      *regalloc.Exits
	recoveries map[uint32]uint32

	stinted         bool         // see [ssa.Func]
	samples         atomic.Int32 // the countdowns that have ended in it; from 0 again once it is discarded
	polls, longRuns atomic.Int32 // see [probe]
	traps           atomic.Int32
	discarded       bool
	invalid         bool
}

// New returns a VM's compiler; or nil, if it is to interpret or cannot do otherwise.
func (cfg Config) New(machine *vm.VM) (vm.Compiler, error) {
	if cfg.Interpret || Processor() == nil {
		if cfg.PrintSlowCode {
			newSlowList(machine).noCompiler = true
		}
		return nil, nil
	}
	cache, err := newCache(cfg.ReservedCodeCache)
	if err != nil {
		return nil, fmt.Errorf("cannot make the code cache (-Xint runs without one): %w", err)
	}
	c := &Compiler{
		config: cfg, vm: machine, memory: new(parse.Memory), cache: cache, routines: intrinsic.For(intrinsic.Routine),
		methods: map[*class.Class]map[*ir.Code]*method{}, mortal: map[*unit]struct{}{},
		assembled: map[intrinsic.ID]uintptr{}, relying: map[*class.Assumption][]*unit{},
	}
	if c.target, err = backend.NewTarget(Processor(), machine, machine.Heap.Barrier(), func(a backend.Image) (uintptr, error) { return cache.install(a, nil) }); err != nil {
		return nil, errors.Join(err, cache.close())
	}
	c.target.CatchesFaults = cache.catchFaults(c.target.Fault)
	if cfg.PrintSlowCode {
		c.slow = newSlowList(machine)
	}
	machine.Classes.Space.Entry(0).Machine = c.target.Interpret
	return c, nil
}

// Close unmaps the code. No thread may run, then or afterwards.
func (c *Compiler) Close() error {
	c.worker.stop()
	return c.cache.close()
}

// Eager implements [vm.Compiler].
func (c *Compiler) Eager() bool { return c.config.CompileAll }

// Usage implements [vm.Compiler].
func (c *Compiler) Usage() vm.CodeUsage {
	stubs, used := c.cache.stubs.Load(), c.cache.used.Load() // in this order, so that neither is above the next
	return vm.CodeUsage{
		Used: uint64(used), Stubs: uint64(stubs), Committed: uint64(c.cache.high.Load()), Max: uint64(len(c.cache.memory)),
		Compiling: time.Duration(c.spent.Load()),
	}
}

func (c *Compiler) entryOf(m *class.Method) *class.Entry { return c.vm.Classes.Space.Entry(m.Entry) }

func (c *Compiler) methodOf(code *ir.Code) *method {
	holder := code.Method.Class
	m := c.methods[holder][code]
	if m == nil {
		if c.methods[holder] == nil {
			c.methods[holder] = map[*ir.Code]*method{}
		}
		refusal := parse.Refusal(c.vm, code)
		m = &method{refused: refusal != nil, failure: refusal}
		c.methods[holder][code] = m
	}
	return m
}

func (c *Compiler) flowOf(code *ir.Code) *parse.Flow {
	m := c.methodOf(code)
	if m.flow == nil {
		m.flow = parse.NewFlow(code)
	}
	return m.flow
}

// bindRoutines installs the routines whose classes have been loaded.
func (c *Compiler) bindRoutines() {
	if len(c.routines) == 0 || c.vm.ObjectClass().Array() == nil {
		return
	}
	c.routines = slices.DeleteFunc(c.routines, func(r intrinsic.Intrinsic) bool {
		holder := c.vm.Classes.Boot.Find(r.Class)
		if holder == nil {
			return false
		}
		if m := holder.DeclaredMethod(r.Name, r.Descriptor); m != nil && !m.Edited {
			if c.assembled[r.ID] == 0 {
				if code := c.target.Routine(r.ID); code != nil {
					c.assembled[r.ID], _ = c.cache.install(code, nil) // without room, the method runs as any other
				}
			}
			c.entryOf(m).Machine = cmp.Or(c.assembled[r.ID], c.entryOf(m).Machine)
		}
		return true
	})
}

// SafepointAt implements [vm.Compiler].
func (c *Compiler) SafepointAt(address uintptr) *vm.Safepoint {
	if _, exit := c.exitAt(address); exit != nil {
		return &exit.Safepoint
	}
	return nil
}

func (c *Compiler) exitAt(address uintptr) (*unit, *regalloc.Exit) {
	u := c.cache.unitAt(address)
	if u == nil {
		return nil, nil
	}
	return u, u.exits.At(uint32(address - u.address))
}
