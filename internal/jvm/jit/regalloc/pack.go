package regalloc

import (
	"encoding/binary"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A packer gathers the exits of one compilation, in the order in which [Exits.unpack] reads them.
type packer struct {
	Exits
	constants map[int64]int
	words     []int // of the list in hand
}

func (p *packer) reset() {
	clear(p.constants)
	clear(p.classes)
	clear(p.codes)
	p.Marks, p.Constants, p.data, p.classes, p.codes = p.Marks[:0], p.Constants[:0], p.data[:0], p.classes[:0], p.codes[:0]
}

func (p *packer) put(n int) { p.data = binary.AppendUvarint(p.data, uint64(uint32(n))) }

// indexIn returns the place of x in a short list, which gets it if need be. The latest is the likeliest.
func indexIn[T comparable](list *[]T, x T) int {
	for i, y := range slices.Backward(*list) {
		if x == y {
			return i
		}
	}
	*list = append(*list, x)
	return len(*list) - 1
}

func (p *packer) constant(bits int64) int {
	index, ok := p.constants[bits]
	if !ok {
		if p.constants == nil {
			p.constants = map[int64]int{}
		}
		index = len(p.Constants)
		p.constants[bits], p.Constants = index, append(p.Constants, bits)
	}
	return index
}

// scope returns where a scope is, plus 1; or 0 for none. Exits share them.
func (p *packer) scope(s *ssa.Scope) int {
	if s == nil {
		return 0
	} else if s.Packed == 0 {
		caller := p.scope(s.Caller)
		s.Packed = len(p.data) + 1
		p.put(indexIn(&p.codes, s.Code))
		p.put(s.Index)
		p.put(len(s.Live))
		for _, r := range s.Live {
			p.put(int(r))
		}
		p.put(caller)
	}
	return s.Packed
}

// Describe adds the exit at which the code waits during v, at an offset past those so far. The mark is good until the next.
func (a *Allocation) Describe(v *ssa.Value, offset uint32) *Mark {
	p, step, scope := &a.exits, &a.Steps[v.ID], 0
	if v.State != nil {
		scope = p.scope(v.State.Scope)
	}
	p.Marks = append(p.Marks, Mark{Return: offset, Op: v.Op, start: uint32(len(p.data))})
	for _, n := range [...]int{scope, int(v.Reason), int(v.Resume), int(vm.Bool(v.Unwinds)), int(v.Aux), a.FrameWords() + int(step.Result), indexIn(&p.classes, v.Class)} {
		p.put(n)
	}
	if step.held != nil {
		for r, id := range step.held {
			a.in[id] = Register(r)
		}
	}
	a.describeValues(v, step)
	if step.held != nil {
		for _, id := range step.held {
			a.in[id] = None
		}
	}
	return &p.Marks[len(p.Marks)-1]
}

// describeValues finds the saved registers in a.in.
func (a *Allocation) describeValues(v *ssa.Value, step *Step) {
	p := &a.exits
	p.words = p.words[:0]
	for _, id := range step.roots {
		if r := a.in[id]; r != None {
			p.words = append(p.words, a.FrameWords()+int(r))
		}
		if a.isInFrame(id, step, a.in[id] != None) {
			p.words = append(p.words, int(a.word[id]))
		}
	}
	p.put(len(p.words))
	for _, word := range p.words {
		p.put(word)
	}

	var args []*ssa.Value
	if v.MayExit() {
		args = v.Args
	}
	p.put(len(args))
	a.locate(v, args)

	count := 0
	for s := v.State; s != nil && v.Restores; s = s.Caller {
		count += len(s.Values)
	}
	p.put(count)
	for s := v.State; s != nil && v.Restores; s = s.Caller {
		a.locate(v, s.Values)
	}

	p.put(len(v.Virtuals))
	for _, w := range v.Virtuals {
		length := 0
		if w.Object.Class.IsArray() {
			length = int(w.Object.Args[0].Aux)
		}
		for _, n := range [...]int{indexIn(&p.classes, w.Object.Class), length, int(w.Object.Aux), len(w.Places)} {
			p.put(n)
		}
		for _, place := range w.Places {
			p.put(int(place.Offset))
			p.put(int(place.Kind))
		}
		p.put(len(w.Values))
		a.locate(v, w.Values)
	}
}

func (a *Allocation) locate(at *ssa.Value, values []*ssa.Value) {
	for _, x := range values {
		var o Operand
		switch {
		case x.Op == ssa.Const:
			o = operand(Constant, a.exits.constant(x.Aux))
		case x.Op == ssa.Removed:
			o = operand(RemovedObject, slices.IndexFunc(at.Virtuals, func(w ssa.Virtual) bool { return w.Object == x }))
		case a.in[x.ID] != None:
			o = operand(wordSource(x.Kind), a.FrameWords()+int(a.in[x.ID]))
		default:
			o = operand(wordSource(x.Kind), int(a.word[x.ID]))
		}
		a.exits.put(int(o))
	}
}

func wordSource(k class.Kind) Source {
	switch {
	case k == class.Reference:
		return ReferenceWord
	case k.IsWide():
		return LongWord
	}
	return IntWord
}

// MarkAt returns the mark of an exit that has been described.
func (a *Allocation) MarkAt(offset uint32) *Mark { return &a.exits.Marks[a.exits.find(offset)] }

// Exits returns those that have been described, in memory of their own.
func (a *Allocation) Exits() *Exits {
	p := &a.exits
	return &Exits{
		Marks: slices.Clone(p.Marks), Constants: slices.Clone(p.Constants), data: slices.Clone(p.data),
		classes: slices.Clone(p.classes), codes: slices.Clone(p.codes), mortal: a.f.Classes, frameBytes: 8 * uintptr(a.FrameWords()),
	}
}
