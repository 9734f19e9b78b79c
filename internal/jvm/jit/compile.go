package jit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/parse"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
)

// stressSpan is how far into a method the stress mode may put its trap.
const stressSpan = 61

// branchEvidence is how often a branch must have gone one way, and never the other, for that to be
// left out. It doubles each time that the method's code is discarded.
const branchEvidence = 64

// A job is a compilation on its way to being a unit.
type job struct {
	unit    *unit
	method  *method
	dropped bool // its register code has gone

	// These are the worker's until done is closed.
	graph   *ssa.Func
	code    *backend.Code
	escapes []escape
	err     error
	dump    bytes.Buffer // of -XX:PrintPasses
	fault   any          // a panic, under -XX:+VerifyCompiler

	begun  atomic.Bool
	done   chan struct{}
	owner  *vm.Stack
	due    int64 // by the owner's ticks
	looks  int   // by other threads
	shared bool  // another thread has had a part in when it is done
}

// compile begins the code of a method, or with start >= 0 that from a loop on. The lock must be held.
func (c *Compiler) compile(s *vm.Stack, code *ir.Code, start int) {
	m, cfg := c.methodOf(code), &c.config
	c.bindRoutines()
	c.compiled++
	j := &job{unit: &unit{code: code, start: start, number: c.compiled}, method: m}
	if m.jobs == nil {
		m.jobs = map[int]*job{}
	}
	m.jobs[start] = j
	c.attempt(j, func() error { return c.parse(s, j) })
	if j.err != nil || j.fault != nil {
		c.finish(j)
	} else if cfg.Foreground || cfg.CompileAll || j.unit.parsed < leastHandedOver {
		c.assemble(j)
		c.finish(j)
	} else {
		c.submit(s, j)
	}
}

// attempt does a part of a job. Compiling changes nothing that the program sees, so it can do without.
func (c *Compiler) attempt(j *job, part func() error) {
	began := clock.Now()
	defer func() {
		c.spent.Add(int64(clock.Since(began)))
		if cause := recover(); cause != nil {
			if j.err = fmt.Errorf("a fault in the compiler: %v", cause); c.config.Verify {
				j.fault = fmt.Sprintf("%v, compiling %s\n%s", cause, nameOf(j.unit.code.Method), debug.Stack())
			}
		}
	}()
	j.err = part()
}

func (c *Compiler) parse(s *vm.Stack, j *job) (err error) {
	u, m, cfg := j.unit, j.method, &c.config
	request := parse.Request{
		Leaf: s.Leaf(), Code: u.code, Entry: max(u.start, 0), Loop: u.start >= 0, FlowOf: c.flowOf, OwnSize: c.ownSize, Has: c.target.Processor.Has,
		NoEscape: cfg.NoEscapeAnalysis, CatchesFaults: c.target.CatchesFaults, Memory: c.memory, Evidence: branchEvidence << min(m.discards, 2*mostDoublings),
	}
	request.Thrifty = u.start < 0 && !m.busy && !cfg.CompileAll
	if cfg.DeoptimizeALot {
		request.Stress = 2 + u.number%stressSpan
	}
	if j.graph, err = parse.Parse(request); err != nil {
		return err
	}
	j.graph.DependOn(u.code.Method.Class)
	j.graph.NoSpeculate = m.noSpeculate
	if v, ok := c.target.Processor.(backend.Vectorizer); ok {
		j.graph.Vectorizes = v.Vectorizes
	}
	j.graph.Unprofiled = cfg.CompileAll
	u.parsed = j.graph.Parsed
	return nil
}

// assemble needs no lock, and does not read the heap.
func (c *Compiler) assemble(j *job) {
	c.attempt(j, func() (err error) {
		cfg, method := &c.config, j.unit.code.Method
		var dump io.Writer
		if cfg.PrintPasses != "" && strings.Contains(nameOf(method), cfg.PrintPasses) {
			dump = &j.dump
		}
		if err = j.graph.Optimize(cfg.Verify, dump); err == nil {
			j.code, err = c.target.Assemble(j.graph, method)
		}
		j.escapes = c.escapesOf(j.graph)
		j.graph.Release()
		return err
	})
}

// isOutdated reports whether a pause has ended something that the job relies on.
func (c *Compiler) isOutdated(j *job) bool {
	return j.dropped || j.graph != nil &&
		(slices.ContainsFunc(j.graph.Assumptions, func(a *class.Assumption) bool { return !a.Holds() }) ||
			slices.ContainsFunc(j.graph.Classes, func(k *class.Class) bool { return c.vm.Classes.ByID(k.ID) != k }))
}

// finish puts a job's code to use, if it has any. The lock must be held.
func (c *Compiler) finish(j *job) {
	u, m := j.unit, j.method
	delete(m.jobs, u.start)
	c.pending = slices.DeleteFunc(c.pending, func(other *job) bool { return other == j })
	c.anyPending.Store(len(c.pending) > 0)
	_, _ = j.dump.WriteTo(c.vm.Streams().Stdout)
	if j.done != nil && c.isOutdated(j) {
		c.report(u, "COMPILE SKIPPED: classes have changed meanwhile")
		return
	} else if j.fault != nil {
		panic(j.fault)
	}
	if j.err == nil {
		j.err = c.install(j)
	}
	if j.err == nil {
		c.report(u, "")
		c.enter(m, u)
		return
	}
	c.report(u, "COMPILE SKIPPED: "+j.err.Error())
	if c.full = errors.Is(j.err, errCacheFull); c.full {
		return
	}
	if m.failure = j.err; u.start >= 0 {
		m.loops[u.start], m.loopFails = nil, true
	} else if m.busy {
		m.busy, m.fullFails = false, true // thrifty code will do
	} else {
		m.refused = true
	}
}

func (c *Compiler) install(j *job) error {
	u, f, code := j.unit, j.graph, j.code
	u.stack, u.classes, u.recoveries, u.stinted = code.StackBytes, f.Classes, code.Recoveries, f.Stinted
	u.exits, u.body = code.Exits, uintptr(code.Body) // before install publishes the unit
	if _, err := c.cache.install(code, u); err != nil {
		return err
	}
	if len(u.classes) > 0 {
		c.mortal[u] = struct{}{}
	}
	c.noteAssumptions(u, f.Assumptions)
	c.reportEscapes(j.escapes)
	return nil
}

// enter leads calls of a method, or a loop of it, to a unit.
func (c *Compiler) enter(m *method, u *unit) {
	if u.start >= 0 {
		m.loops[u.start] = u
		return
	}
	e := c.entryOf(u.code.Method)
	if old := c.cache.unitAt(e.Machine); old != nil {
		c.retire(old, "compiled again")
	}
	if e.Machine = u.address; c.config.CompileAll || u.code.Size() > tinyMethod || !m.flow.IsBrief() {
		vm.PublishCompiled(e)
	}
}

func nameOf(m *class.Method) string { return m.Class.JavaName() + "::" + m.Name }

// report writes a line of -XX:+PrintCompilation, in the manner of HotSpot's.
func (c *Compiler) report(u *unit, note string) {
	if !c.config.PrintCompilation {
		return
	}
	m, mark, at := u.code.Method, ' ', ""
	if u.start >= 0 {
		mark, at = '%', fmt.Sprintf(" @ %d", u.code.BCI(u.start))
	} else if u.stinted {
		mark = 't'
	}
	line := fmt.Sprintf("%7d %4d %c     %s%s (%d bytes)   %s",
		clock.Since(c.vm.Started).Milliseconds(), u.number, mark, nameOf(m), at, len(m.Code.Bytes), note)
	_, _ = fmt.Fprintln(c.vm.Streams().Stdout, strings.TrimRight(line, " "))
}
