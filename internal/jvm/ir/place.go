package ir

import (
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
)

// place lays the blocks out in bytecode order, in mapped memory. Each handler
// gets a Catch at the end, which names the exception's register and jumps.
func (t *translator) place(space *class.Space, prologue int) (*Code, error) {
	blocks := append(t.work, t.reached...)
	t.work = blocks[:0]
	slices.SortFunc(blocks, func(a, b *block) int { return a.key.compare(b.key) })
	size, firstCatch := prologue, len(t.out)
	var catches []blockKey
	for i, b := range blocks {
		if b.falls && i+1 < len(blocks) && t.out[b.to-1].X == blocks[i+1].number {
			b.to--
		}
		b.position = size
		if size += b.to - b.from; b.handler {
			catches = append(catches, b.key)
			t.out, t.outSites = append(t.out, Instr{Op: Catch, A: uint16(t.base), X: b.number}), append(t.outSites, site{result: class.Reference})
		}
	}
	size += len(catches)
	start, err := space.Allocate(t.method.Class, uintptr(size)*(InstrSize+siteSize))
	if err != nil {
		return nil, err
	}
	code := &Code{
		Method: t.method, Start: start, Instrs: unsafe.Slice((*Instr)(space.At(start)), size), FrameBytes: uintptr(t.extent) * 8,
		Lock: t.lockRegister, Locked: prologue, ChecksLocks: t.checksLocks,
		SetsSites: t.sites != nil, SavedSite: t.savedSiteRegister(), KeepsLocals: t.keepsLocals,
	}
	t.copyTo(code, 0, 0, prologue)
	for _, b := range blocks {
		t.copyTo(code, b.position, b.from, b.to)
	}
	t.copyTo(code, size-len(catches), firstCatch, len(t.out))
	if len(t.maps) > 0 || catches != nil {
		code.tables = &tables{maps: append([]uint64(nil), t.maps...), mapWords: t.mapWords, catches: catches}
	}
	if catches != nil && len(t.contexts) > 1 {
		code.contexts, code.within = slices.Clone(t.contexts), make([]uint16, size)
		for _, b := range blocks {
			for i := range b.to - b.from {
				code.within[b.position+i] = b.key.context
			}
		}
	}
	return code, nil
}

// copyTo puts a run of the emitted instructions at a position, and aims its jumps.
func (t *translator) copyTo(code *Code, position, from, to int) {
	copy(code.sites()[position:], t.outSites[from:to])
	placed := code.Instrs[position:][:to-from]
	copy(placed, t.out[from:to])
	for n := range placed {
		if i := &placed[n]; i.Op >= IfEq && i.Op <= Loop || i.Op == Catch {
			i.X = int32(t.reached[i.X].position-position-n) * int32(InstrSize)
		}
	}
}
