// Package lanes lowers the kernel of a VectorLoop, as far as that is the same for every processor.
//
// A VectorLoop has every register to itself. Its kernel becomes instructions on vectors that
// have no register yet; it is declined if it needs an instruction that the processor lacks, or
// more registers than there are. Nothing is ever spilled. Every vector of a kernel has as many
// lanes, so one of narrower lanes fills only part of its register.
package lanes

import (
	"math"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A Reg is a vector register, or one of masks.
type Reg = regalloc.Register

// A Vector is an instruction, and its result unless its size is 0.
type Vector struct {
	Size   uintptr // of a lane
	InMask bool    // it is in a mask register
	Lasts  bool    // throughout the loop
	OfInts bool    // its lanes are longs that were ints
	Reg    Reg

	args    []*Vector
	emit    func(r Reg, args []Reg)
	lastUse *Vector
}

// A Loop is a kernel, lowered.
type Loop struct {
	Kernel              *ssa.Kernel
	Count               int // of lanes
	Before, Body, After []*Vector
	Trip, FirstTrips    *Vector // the number of each lane's trip, and that at the start
	Declined            bool

	set     Instructions
	list    *[]*Vector // the one being added to
	vectors map[*ssa.Value]*Vector
	lasting map[[2]int64]*Vector
}

// New returns an empty loop, for vectors of some bytes.
func New(k *ssa.Kernel, bytes uintptr) *Loop {
	widest := k.IntSize
	for _, v := range k.Values {
		for _, x := range append([]*ssa.Value{v}, v.Args...) {
			if x.Kind.IsWide() && (x.Op != ssa.Param || x != v && (v.Op != ssa.LoadAt && v.Op != ssa.StoreAt || x != v.Args[0])) {
				widest = 8
			}
		}
	}
	if slices.ContainsFunc(k.Reductions, func(r ssa.Reduction) bool { return r.Start.Kind.IsWide() }) {
		widest = 8
	}
	l := &Loop{Kernel: k, Count: int(bytes / widest), vectors: map[*ssa.Value]*Vector{}, lasting: map[[2]int64]*Vector{}}
	l.list = &l.Body
	return l
}

// SizeOf returns the bytes of a lane of a kind.
func (l *Loop) SizeOf(kind class.Kind) uintptr {
	if kind == class.Int {
		return l.Kernel.IntSize
	}
	return kind.Size()
}

// Add adds an instruction, whose result has lanes of some size.
func (l *Loop) Add(size uintptr, emit func(r Reg, args []Reg), args ...*Vector) *Vector {
	v := &Vector{Size: size, args: args, emit: emit}
	*l.list = append(*l.list, v)
	return v
}

// Decline returns a vector to go on with, though the kernel cannot be had.
func (l *Loop) Decline(size uintptr) *Vector {
	l.Declined = true
	return &Vector{Size: size}
}

// Lasting returns a vector that is made before the loop, once for each key. A key
// that starts with a size is a constant's; one from [OwnKey] down is the back end's.
func (l *Loop) Lasting(key [2]int64, build func() *Vector) *Vector {
	if l.lasting[key] == nil {
		list := l.list
		l.list = &l.Before
		l.lasting[key] = build()
		l.lasting[key].Lasts, l.list = true, list
	}
	return l.lasting[key]
}

// The keys of lasting vectors that are not constants.
const (
	paramKey = -1 - iota
	tripKey
	OwnKey
)

// AssignRegisters gives each result one from a range, which is never that of an argument. So it can be built in steps.
func (l *Loop) AssignRegisters(choices func(*Vector) (first, last Reg)) {
	all := slices.Concat(l.Before, l.Body, l.After)
	for _, v := range all {
		for _, arg := range v.args {
			arg.lastUse = v
		}
	}
	var busy [math.MaxInt8]bool
	for _, v := range all {
		if first, last := choices(v); v.Size != 0 {
			free := slices.Index(busy[first:last+1], false)
			if l.Declined = l.Declined || free < 0; l.Declined {
				return
			}
			v.Reg = first + Reg(free)
			busy[v.Reg] = v.Lasts || v.lastUse != nil
		}
		for _, arg := range v.args {
			busy[arg.Reg] = busy[arg.Reg] && (arg.Lasts || arg.lastUse != v)
		}
	}
}

// Emit emits some instructions.
func Emit(vectors []*Vector) {
	for _, v := range vectors {
		args := make([]Reg, len(v.args))
		for i, arg := range v.args {
			args[i] = arg.Reg
		}
		v.emit(v.Reg, args)
	}
}

// Repeats returns how many steps are worth taking between two tests of the loop's end. Where it may stop, it must count each.
func (l *Loop) Repeats() int {
	const repeats, mostInstructions = 4, 48
	if repeats*len(l.Body) <= mostInstructions && !l.Kernel.Faults && l.Kernel.Count(ssa.Guard) == 0 {
		return repeats
	}
	return 1
}
