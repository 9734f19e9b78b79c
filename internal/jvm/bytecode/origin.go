package bytecode

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

const (
	// manyOrigins marks a slot that different instructions fill on different paths.
	manyOrigins = -1
	// maxOriginSlots bounds the memory of the analysis. Past it, causes go unexplained.
	maxOriginSlots = 1_000_000
)

// An originState says, before one instruction, where each stack slot was pushed.
type originState struct {
	stack   []int32
	written uint64 // the locals below 64 that have been stored to
}

// origins is an analysis of a method, with a state for each instruction reached.
//
// It sweeps the code in order until every instruction has a state, not until
// nothing changes, and starts each handler afresh. That is less exact than a
// fixed point, but the messages are to be HotSpot's.
type origins struct {
	pool   *classfile.Pool
	code   []byte
	states []*originState
	slots  int
	grew   bool
}

func findOrigins(pool *classfile.Pool, c *classfile.Code) *origins {
	o := &origins{pool: pool, code: c.Bytes, states: make([]*originState, len(c.Bytes))}
	o.flow(0, originState{})
	for _, h := range c.Handlers() {
		o.flow(int(h.Target), originState{stack: []int32{int32(h.Target)}})
	}
	for unreached := true; unreached && o.grew; {
		unreached, o.grew = false, false
		for bci := 0; bci < len(o.code); {
			in, err := Decode(o.code, bci)
			if err != nil || o.slots > maxOriginSlots {
				return o
			}
			if o.states[bci] == nil {
				unreached = true
			} else {
				o.step(bci, in)
			}
			bci = in.Next
		}
	}
	return o
}

// flow merges a state into that of the instruction at bci.
func (o *origins) flow(bci int, s originState) {
	if bci < 0 || bci >= len(o.states) {
		return
	}
	old := o.states[bci]
	if old == nil {
		o.states[bci] = &originState{slices.Clone(s.stack), s.written}
		o.slots, o.grew = o.slots+len(s.stack), true
		return
	}
	old.written |= s.written
	for i := range min(len(old.stack), len(s.stack)) {
		if old.stack[i] != s.stack[i] {
			old.stack[i] = manyOrigins
		}
	}
}

func (o *origins) step(bci int, in Instruction) {
	s := *o.states[bci]
	takes, leaves := in.slots(o.pool)
	if takes > len(s.stack) {
		return // unverified code
	}
	s.stack = slices.Clone(s.stack)
	if shuffle := in.Op.Shuffle(); shuffle != nil {
		s.stack = Apply(shuffle, s.stack)
	} else if in.Op != Checkcast { // a cast leaves the value, and so its origin
		s.stack = s.stack[:len(s.stack)-takes]
		for range leaves {
			s.stack = append(s.stack, int32(bci))
		}
	}
	if Istore <= in.Op && in.Op <= Astore {
		s.written |= (1<<takes - 1) << in.Index
	}
	if in.Op.FallsThrough() {
		o.flow(in.Next, s)
	}
	if in.Op.IsBranch() {
		o.flow(in.Target, s)
	}
	for i := range in.Cases() {
		_, target := in.Case(o.code, i)
		o.flow(target, s)
	}
}

// slots counts the stack slots that an instruction takes and leaves.
func (in Instruction) slots(pool *classfile.Pool) (takes, leaves int) {
	switch in.Op {
	case Ldc:
		return 0, 1
	case Multianewarray:
		return int(in.Value), 1
	case Getstatic, Putstatic, Getfield, Putfield:
		_, _, descriptor := pool.Member(uint16(in.Index))
		if in.Op == Getfield || in.Op == Putfield {
			takes = 1
		}
		if in.Op == Getstatic || in.Op == Getfield {
			return takes, classfile.Slots(descriptor)
		}
		return takes + classfile.Slots(descriptor), 0
	case Invokevirtual, Invokespecial, Invokestatic, Invokeinterface, Invokedynamic:
		_, _, descriptor := pool.Member(uint16(in.Index))
		if in.Op == Invokedynamic {
			_, _, descriptor = pool.Dynamic(uint16(in.Index))
		}
		params, result := classfile.MethodSlots(descriptor)
		if in.Op != Invokestatic && in.Op != Invokedynamic {
			params++
		}
		return params, classfile.Slots(result)
	}
	if s := in.Op.Shuffle(); s != nil {
		return s.Takes, len(s.Leaves)
	}
	return Slots(in.Op.Effect().Takes), Slots(in.Op.Effect().Leaves)
}

// source finds the instruction that pushed a slot, counted from the top, of the stack before bci.
func (o *origins) source(bci, depth int) (int, Instruction, bool) {
	s := o.states[bci]
	if s == nil || depth >= len(s.stack) {
		return 0, Instruction{}, false
	}
	at := int(s.stack[len(s.stack)-1-depth])
	in, err := Decode(o.code, at) // fails for manyOrigins
	return at, in, err == nil
}
