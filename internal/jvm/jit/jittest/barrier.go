package jittest

import (
	"fmt"
	"slices"
	"testing"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	bc "github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// NewStack returns a stack of no thread, with a mutator of no heap, on which an
// engine's fast paths can run. Its frame has the arguments, as raw values.
func NewStack(args ...vm.Value) *vm.Stack {
	const header = 8
	words := make([]vm.Value, 256)
	copy(words[header:], args)
	return &vm.Stack{
		Position: vm.Position{FP: unsafe.Pointer(&words[header])}, Limit: unsafe.Pointer(&words[len(words)/2]),
		Countdown: 1000, Mutator: new(core.Mutator),
	}
}

// A Write is a method that stores one reference, under a barrier with tables of its own.
type Write struct {
	Barrier barrier.Barrier
	Code    *ir.Code
	Stack   *vm.Stack

	Volatile bool
	Logs     bool // the old value must be logged
	Full     bool // the log has no room
}

// A logState is what decides whether a write is logged.
type logState struct{ armed, oldIsNull, full bool }

// CheckBarriers holds an engine to package barrier, under every pair of halves.
// run reports whether the write was done, and slow whether it is for the slow path instead.
func CheckBarriers(t *testing.T, run func(vm.Leaf, Write) bool, slow func(Write) bool) {
	Run(t, func(th *vm.Thread) {
		for _, form := range []string{"plain", "shared", "ordered", "element"} {
			m, holder, offset := storeMethod(th, form)
			old, value := jvmtest.Must(th.New(m.Class)), jvmtest.Must(th.New(m.Class))
			jvmtest.Must(th.Call(m, holder.Value(), value.Value())) // resolves it
			th.WithLeaf(func(l vm.Leaf) {
				c := writeCheck{l, l.VM().Code(m), form == "ordered", l.Ref(holder), offset, l.Ref(old), l.Ref(value), run, slow}
				for _, before := range []barrier.Logging{barrier.NoLog, barrier.Snapshot, barrier.Coalescing} {
					for bits := range 16 {
						cards, state := bits&1 != 0, logState{bits&2 != 0, bits&4 != 0, bits&8 != 0}
						if err := c.try(before, cards, state); err != nil {
							t.Errorf("%s, log %d, cards %t, %+v: %v", form, before, cards, state, err)
						}
					}
				}
			})
		}
	})
}

// storeMethod returns a method that stores its second argument at an offset in its first.
func storeMethod(th *vm.Thread, form string) (m *class.Method, holder vm.Handle, offset uintptr) {
	const descriptor, index = "(" + anyObject + anyObject + ")V", 300 // some cards from the header
	field := classtest.Ref("Test " + form + " " + anyObject)
	switch form {
	case "element":
		m = Define(th, descriptor, bc.Aload0, bc.Aload0, bc.Arraylength, bc.Iconst1, bc.Isub, bc.Aload1, bc.Aastore, bc.Return)
		return m, jvmtest.Must(th.NewArray(th.VM().ObjectClass(), index+1)), vm.ElementOffset(class.Reference, index)
	case "shared":
		m = Define(th, descriptor, bc.Aload1, bc.Putstatic, field, bc.Return)
		holder = th.Mirror(m.Class)
	default:
		m = Define(th, descriptor, bc.Aload0, bc.Aload1, bc.Putfield, field, bc.Return)
		holder = jvmtest.Must(th.New(m.Class))
	}
	return m, holder, m.Class.FindField(form, anyObject).Offset
}

type writeCheck struct {
	leaf       vm.Leaf
	code       *ir.Code
	volatile   bool
	holder     object.Ref
	offset     uintptr
	old, value object.Ref
	run        func(vm.Leaf, Write) bool
	slow       func(Write) bool
}

func (c writeCheck) try(before barrier.Logging, marksCards bool, state logState) error {
	slot, content := c.holder.Offset()+c.offset, (*object.Ref)(c.leaf.Addr(c.holder, c.offset))
	cards, unlogged := make([]byte, slot>>barrier.CardShift+2), make([]uint32, slot>>barrier.UnloggedShift+2)
	w := Write{Barrier: barrier.Barrier{Before: before}, Code: c.code, Stack: NewStack(vm.Value(c.holder), vm.Value(c.value)), Volatile: c.volatile, Full: state.full}
	log, word, bit := &w.Stack.Mutator.Log, &unlogged[slot>>barrier.UnloggedShift], uint32(1)<<(slot/4%32)
	if state.oldIsNull {
		c.old = object.Null
	}
	if *content, log.Count = c.old, 3; state.full {
		log.Count = barrier.LogSize
	}
	if marksCards {
		w.Barrier.Cards = unsafe.Pointer(&cards[0])
	}
	switch before {
	case barrier.Snapshot:
		log.Marking, w.Logs = state.armed, state.armed && !state.oldIsNull
	case barrier.Coalescing:
		if w.Barrier.Unlogged, w.Logs, *word = unsafe.Pointer(&unlogged[0]), state.armed, ^bit; state.armed {
			*word |= bit
		}
	}

	// The slow path does everything, so it must find nothing done.
	wantDone, wantContent, wantLog, wantWord, wantCards := !c.slow(w), c.old, *log, *word, slices.Clone(cards)
	if wantDone {
		if wantContent = c.value; marksCards {
			wantCards[slot>>barrier.CardShift] = barrier.DirtyCard
		}
		if w.Logs && before == barrier.Coalescing {
			wantLog.Slots[log.Count], wantWord = slot, ^bit
		}
		if w.Logs {
			wantLog.Old[log.Count], wantLog.Count = c.old, log.Count+1
		}
	}
	switch done := c.run(c.leaf, w); {
	case done != wantDone || *content != wantContent:
		return fmt.Errorf("done is %t and the slot has %d, want %t and %d", done, *content, wantDone, wantContent)
	case *log != wantLog || *word != wantWord:
		return fmt.Errorf("the log (%d entries, want %d) or its bits (%#x, want %#x) are wrong", log.Count, wantLog.Count, *word, wantWord)
	case !slices.Equal(cards, wantCards):
		return fmt.Errorf("card %d is dirty, want %d", slices.Index(cards, barrier.DirtyCard), slices.Index(wantCards, barrier.DirtyCard))
	}
	return nil
}
