package jit

import (
	"maps"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
)

// IsCompiled reports whether new calls of a method run machine code.
func (c *Compiler) IsCompiled(m *class.Method) bool {
	return c.entryOf(m).Machine != c.target.Interpret
}

// IsStinted reports whether a compiled method would gain from another compilation.
func (c *Compiler) IsStinted(m *class.Method) bool {
	return c.cache.unitAt(c.entryOf(m).Machine).stinted
}

// CompiledLoops returns at how many of its loops a method can go on in machine code.
func (c *Compiler) CompiledLoops(m *class.Method) int { return len(c.methodOf(c.vm.Code(m)).loops) }

// Discard discards a method's code, and returns a test of whether it has been freed.
func (c *Compiler) Discard(m *class.Method) (freed func() bool) {
	u := c.cache.unitAt(c.entryOf(m).Machine)
	c.discard(u, "test")
	return func() bool {
		return slices.ContainsFunc(c.cache.free, func(s span) bool { return s.start <= u.span.start && u.span.end <= s.end })
	}
}

// Remembers reports whether anything is kept for a class.
func (c *Compiler) Remembers(k *class.Class) bool {
	units := slices.AppendSeq(slices.Clone(c.discarded), maps.Keys(c.mortal))
	return c.methods[k] != nil || slices.ContainsFunc(units, func(u *unit) bool { return slices.Contains(u.classes, k) })
}

type brokenProcessor struct {
	backend.Processor
	failures *int
}

func (p brokenProcessor) Registers() regalloc.Machine {
	*p.failures++
	panic("broken")
}

// BreakProcessor makes each later compilation fail, and counts them.
func (c *Compiler) BreakProcessor() (failures *int) {
	failures, c.config.Verify = new(int), false // or else a fault would end the VM
	c.target.Processor = brokenProcessor{c.target.Processor, failures}
	return failures
}
