package regalloc

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Exits are those of one compilation. No frame ever stands at most of them, so
// each stays a few varints, which Go's collector need not read, until it is asked for.
type Exits struct {
	Marks     []Mark // by their Return
	Constants []int64

	data       []byte
	classes    []*class.Class // that the data names
	codes      []*ir.Code     // likewise
	mortal     []*class.Class
	frameBytes uintptr
	unpacked   atomic.Pointer[[]atomic.Pointer[Exit]]
}

// A Mark is the part of an [Exit] that a back end may change.
type Mark struct {
	Return  uint32 // the offset of its return address
	Landing uint32
	start   uint32 // in the data
	Op      ssa.Op
}

func (x *Exits) find(offset uint32) int {
	low, high := 0, len(x.Marks)
	for low < high {
		if middle := (low + high) / 2; x.Marks[middle].Return < offset {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// At returns the exit whose return address has an offset, the same each time. Any goroutine may ask.
func (x *Exits) At(offset uint32) *Exit {
	if x.unpacked.Load() == nil {
		x.unpacked.CompareAndSwap(nil, new(make([]atomic.Pointer[Exit], len(x.Marks))))
	}
	i := x.find(offset)
	slot := &(*x.unpacked.Load())[i]
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, x.unpack(x.Marks[i]))
	}
	return slot.Load()
}

type unpacker []byte

func (u *unpacker) next() int {
	n, size := binary.Uvarint(*u)
	*u = (*u)[size:]
	return int(int32(n))
}

// list returns nil for an empty one.
func list[T ~uint16 | ~uint32](u *unpacker) (list []T) {
	if n := u.next(); n > 0 {
		list = make([]T, n)
	}
	for i := range list {
		list[i] = T(u.next())
	}
	return list
}

func (x *Exits) scope(place int) *vm.Scope {
	if place == 0 {
		return nil
	}
	u := unpacker(x.data[place-1:])
	return &vm.Scope{Code: x.codes[u.next()], Index: u.next(), Live: list[uint16](&u), Caller: x.scope(u.next())}
}

func (x *Exits) unpack(m Mark) *Exit {
	u, e := unpacker(x.data[m.start:]), &Exit{Op: m.Op, Landing: m.Landing}
	e.Safepoint = vm.Safepoint{Scope: x.scope(u.next()), FrameBytes: x.frameBytes, Classes: x.mortal, Detail: e}
	e.Reason, e.Resume, e.Unwinds = ssa.Reason(u.next()), ssa.Resume(u.next()), u.next() != 0
	e.Offset, e.Result, e.Class = int32(u.next()), uint16(u.next()), x.classes[u.next()]
	e.References, e.Args, e.Values = list[uint16](&u), list[Operand](&u), list[Operand](&u)
	for range u.next() {
		o := Object{Class: x.classes[u.next()], Length: u.next(), Making: int64(u.next())}
		for range u.next() {
			o.Places = append(o.Places, ssa.Place{Offset: int32(u.next()), Kind: class.Kind(u.next())})
		}
		o.Values = list[Operand](&u)
		e.Objects = append(e.Objects, o)
	}
	return e
}
