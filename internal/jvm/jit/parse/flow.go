package parse

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// A Flow is the control and data flow of one method's register code. It does
// not change as the code is resolved, so one serves every compilation.
type Flow struct {
	code             *ir.Code
	registers        int
	words            int
	leader           []bool
	live             []uint64 // words for each instruction: the registers live before it
	caught           []bool   // a handler covers the instruction
	fromStart        *region
	hasLoop, hasCall bool
}

type bitset []uint64

func (s bitset) has(r uint16) bool { return s[r/64]>>(r%64)&1 != 0 }
func (s bitset) add(r uint16)      { s[r/64] |= 1 << (r % 64) }
func (s bitset) remove(r uint16)   { s[r/64] &^= 1 << (r % 64) }

func (s bitset) union(other bitset) {
	for i, w := range other {
		s[i] |= w
	}
}

func (s bitset) count() (n int) {
	for _, w := range s {
		n += bits.OnesCount64(w)
	}
	return n
}

func (s bitset) all(yield func(uint16) bool) {
	for i, w := range s {
		for ; w != 0; w &= w - 1 {
			if !yield(uint16(i*64 + bits.TrailingZeros64(w))) {
				return
			}
		}
	}
}

// NewFlow analyses a method.
func NewFlow(code *ir.Code) *Flow {
	n, registers := len(code.Instrs), int(code.FrameBytes/8)
	f := &Flow{code: code, registers: registers, words: (registers + 63) / 64, leader: make([]bool, n+1), caught: make([]bool, n)}
	f.live = make([]uint64, n*f.words)
	var next []int
	for i := range n {
		next = code.Successors(next[:0], i)
		if op := code.Instrs[i].Op; len(next) == 0 || op == ir.Catch || op >= ir.IfEq && op <= ir.LookupSwitch && op != ir.Poll {
			f.leader[i+1] = true
			for _, s := range next {
				f.leader[s] = true
				f.hasLoop = f.hasLoop || s <= i && code.Instrs[i].Op != ir.Catch
			}
		}
		f.leader[i] = f.leader[i] || code.Instrs[i].Op == ir.Poll // compiled code can be entered there
		f.hasCall = f.hasCall || code.IsCall(i)
		f.caught[i] = len(code.Handlers(next[:0], i)) > 0
	}
	f.findLiveRegisters()
	return f
}

// IsBrief reports whether a call runs no more than the method's own instructions, once.
func (f *Flow) IsBrief() bool { return !f.hasLoop && !f.hasCall }

func (f *Flow) liveBefore(index int) bitset { return f.live[index*f.words:][:f.words] }

// liveAcross sets live to the registers that are needed once an instruction has
// taken its operands, whether it returns or throws.
func (f *Flow) liveAcross(live bitset, index int) {
	code := f.code
	var buffer [8]int
	clear(live)
	for _, s := range code.Successors(buffer[:0], index) {
		live.union(f.liveBefore(s))
	}
	if code.Result(index) != class.Void {
		live.remove(code.Instrs[index].A)
	}
	if f.caught[index] {
		for _, h := range code.Handlers(buffer[:0], index) {
			live.union(f.liveBefore(h))
		}
	}
	if op := code.Instrs[index].Op; code.KeepsLocals && (op == ir.Loop || op == ir.Poll || op == ir.ReturnVoid) {
		for r := range code.References(index, false) {
			live.add(uint16(r))
		}
	}
	// Unwinding reads these two.
	if code.Method.Flags.Has(classfile.Synchronized) && index >= code.Locked {
		live.add(code.Lock)
	}
	if code.SetsSites && index > 0 {
		live.add(code.SavedSite)
	}
}

func (f *Flow) findLiveRegisters() {
	live := make(bitset, f.words)
	var inputs []uint16
	for changed := true; changed; {
		changed = false
		for i := len(f.code.Instrs) - 1; i >= 0; i-- {
			f.liveAcross(live, i)
			inputs = f.code.Inputs(inputs[:0], i)
			for _, r := range inputs {
				live.add(r)
			}
			if !slices.Equal(live, f.liveBefore(i)) {
				copy(f.liveBefore(i), live)
				changed = f.hasLoop || len(f.code.Method.Code.Handlers()) > 0
			}
		}
	}
}

// unwinds reports whether an exception at an instruction has work to do in the frame.
func (f *Flow) unwinds(index int) bool {
	return f.caught[index] || f.code.KeepsLocals || f.code.Method.Flags.Has(classfile.Synchronized)
}

// end returns the last instruction of the block that starts at a leader.
func (f *Flow) end(start int) int {
	for !f.leader[start+1] {
		start++
	}
	return start
}

// kindsAt returns the kind of each register that is live at an instruction. In
// verified code, any one path there gives the answer.
func (f *Flow) kindsAt(target int) []class.Kind {
	code, work := f.code, []int{0}
	var from []int // the predecessor, plus 1; negated for a throw
	if target != 0 {
		from = make([]int, len(code.Instrs))
	}
	for target != 0 && len(work) > 0 && from[target] == 0 {
		i := work[0]
		normal := code.Successors(nil, i)
		for n, s := range code.Handlers(normal, i) {
			if s != 0 && from[s] == 0 {
				if from[s], work = i+1, append(work, s); n >= len(normal) {
					from[s] = -from[s]
				}
			}
		}
		work = work[1:]
	}
	kinds := make([]class.Kind, f.registers)
	for i := target; i != 0; {
		threw := from[i] < 0
		if i = max(from[i], -from[i]) - 1; !threw && code.Result(i) != class.Void {
			kinds[code.Instrs[i].A] = cmp.Or(kinds[code.Instrs[i].A], code.Result(i))
		}
	}
	for r, k := range code.Method.Traits().Params {
		kinds[r] = cmp.Or(kinds[r], k.Computational())
	}
	return kinds
}
