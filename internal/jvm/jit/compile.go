package jit

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/parse"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// stressSpan is how far into a method the stress mode may put its trap.
const stressSpan = 61

// compile returns the code of a method, or with start >= 0 that from a loop on;
// or nil. The lock must be held.
func (c *Compiler) compile(s *vm.Stack, code *ir.Code, start int) *unit {
	m := c.methodOf(code)
	if m.refused || c.full {
		return nil
	}
	began := time.Now()
	defer func() { c.spent.Add(int64(time.Since(began))) }()
	c.compiled++
	u := &unit{code: code, start: start, number: c.compiled}
	if err := c.build(s, u); err != nil {
		c.full = errors.Is(err, errCacheFull)
		m.refused = !c.full && start < 0
		c.report(u, "COMPILE SKIPPED: "+err.Error())
		return nil
	}
	if len(u.classes) > 0 {
		c.mortal[u] = struct{}{}
	}
	c.report(u, "")
	return u
}

func (c *Compiler) build(s *vm.Stack, u *unit) (err error) {
	cfg, method := &c.config, u.code.Method
	if !cfg.Verify {
		// Compiling changes nothing that the program sees, so it can do without.
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("a fault in the compiler: %v", cause)
			}
		}()
	}
	request := parse.Request{Leaf: s.Leaf(), Code: u.code, Entry: max(u.start, 0), Loop: u.start >= 0, FlowOf: c.flowOf, Outlined: c.outlined, Has: c.target.Processor.Has}
	if cfg.DeoptimizeALot {
		request.Stress = 2 + u.number%stressSpan
	}
	f, err := parse.Parse(request)
	if err != nil {
		return err
	}
	f.DependOn(method.Class)
	f.NoEscape, f.NoSpeculate = cfg.NoEscapeAnalysis, c.methodOf(u.code).noSpeculate
	var dump io.Writer
	if cfg.PrintPasses != "" && strings.Contains(nameOf(method), cfg.PrintPasses) {
		dump = c.vm.Streams().Stdout
	}
	if err := f.Optimize(cfg.Verify, dump); err != nil {
		return err
	}
	assembled, err := c.target.Assemble(f, method)
	if err != nil {
		return err
	}
	u.stack, u.classes, u.parsed = assembled.StackBytes, f.Classes, f.Parsed
	u.returns, u.exits, u.constants = assembled.Returns, assembled.List, assembled.Constants
	u.body = uintptr(assembled.Body) // before install publishes the unit
	if _, err := c.cache.install(assembled, u); err != nil {
		return err
	}
	c.noteAssumptions(u, f.Assumptions)
	c.reportEscapes(f)
	return nil
}

func nameOf(m *class.Method) string { return m.Class.JavaName() + "::" + m.Name }

// report writes a line of -XX:+PrintCompilation, in the manner of HotSpot's.
func (c *Compiler) report(u *unit, note string) {
	if !c.config.PrintCompilation {
		return
	}
	m, loop, at := u.code.Method, ' ', ""
	if u.start >= 0 {
		loop, at = '%', fmt.Sprintf(" @ %d", u.code.BCI(u.start))
	}
	line := fmt.Sprintf("%7d %4d %c     %s%s (%d bytes)   %s",
		time.Since(c.vm.Started).Milliseconds(), u.number, loop, nameOf(m), at, len(m.Code.Bytes), note)
	_, _ = fmt.Fprintln(c.vm.Streams().Stdout, strings.TrimRight(line, " "))
}
