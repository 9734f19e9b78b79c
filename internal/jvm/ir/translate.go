package ir

import (
	"container/heap"
	"math"
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A blockKey names a block: its first bytecode, within one inlined subroutine call.
type blockKey struct{ bci, context uint16 }

func (k blockKey) compare(o blockKey) int {
	return (int(k.context)-int(o.context))<<16 + int(k.bci) - int(o.bci)
}

// A block runs from one branch target to the next. On entry, every operand is
// in its own register.
type block struct {
	key      blockKey
	number   int32        // its place in workspace.reached, which a jump to it has in X until the code is placed
	locals   bitset       // the references, over all paths seen so far
	stack    []class.Kind // the same on every path
	handler  bool
	queued   bool
	falls    bool // it ends with a jump that can go if its target comes next
	from, to int  // its latest translation, in translator.out
	position int
}

type worklist []*block

func (w worklist) Len() int           { return len(w) }
func (w worklist) Less(i, j int) bool { return w[i].key.compare(w[j].key) < 0 }
func (w worklist) Swap(i, j int)      { w[i], w[j] = w[j], w[i] }
func (w *worklist) Push(b any)        { *w = append(*w, b.(*block)) }
func (w *worklist) Pop() any {
	last := (*w)[len(*w)-1]
	*w = (*w)[:len(*w)-1]
	return last
}

type translator struct {
	method *class.Method
	bytes  []byte
	pool   *classfile.Pool
	sites  Sites // nil unless the method sets them

	keepsLocals  bool
	locks        bool // it has a monitorenter or a monitorexit
	checksLocks  bool
	lockRegister uint16 // follows those of the locals
	base         int    // the register of the bottom operand
	extent       int    // registers used so far
	mapWords     int
	err          error

	// The state within the current block.
	here        blockKey
	buried      int  // how many operands buriedRoots covers
	localsDirty bool // changed since the handlers last saw them
	result      int  // the index in out of the instruction that made the top operand, or -1

	workspace
}

// A workspace is what one translation leaves to the next, since it would be most of a start's garbage.
type workspace struct {
	leaders  bitset
	register []uint16 // of each local
	contexts []subroutine

	reached       []*block           // and, past its length, those to use again
	numbers       []int32            // by bytecode, one more than that of the method's own block there
	inSubroutines map[blockKey]int32 // likewise
	work          worklist

	out      []Instr
	outSites []site
	maps     []uint64

	// Within the current block.
	locals      bitset
	stack       []operand
	buriedRoots bitset // the references among the lowest operands
}

var translators = sync.Pool{New: func() any { return new(translator) }}

func (t *translator) recycle() {
	w := &t.workspace
	w.reached, w.work, w.out, w.outSites, w.maps, w.stack = w.reached[:0], w.work[:0], w.out[:0], w.outSites[:0], w.maps[:0], w.stack[:0]
	w.inSubroutines = nil
	*t = translator{workspace: *w}
	translators.Put(t)
}

// zeroed returns n zeros, in s if they fit.
func zeroed[S ~[]T, T any](s S, n int) S { return append(s[:0], make(S, n)...) }

func (w *workspace) findBlock(key blockKey) *block {
	n := w.numbers[key.bci]
	if key.context != 0 {
		n = w.inSubroutines[key]
	}
	if n == 0 {
		return nil
	}
	return w.reached[n-1]
}

func (w *workspace) addBlock(key blockKey) *block {
	n := len(w.reached)
	if w.reached = slices.Grow(w.reached, 1)[:n+1]; w.reached[n] == nil {
		w.reached[n] = new(block)
	}
	b := w.reached[n]
	b.key, b.number, b.handler, b.queued = key, int32(n), false, false
	b.locals, b.stack = append(b.locals[:0], w.locals...), b.stack[:0]
	if key.context == 0 {
		w.numbers[key.bci] = b.number + 1
	} else if w.inSubroutines == nil {
		w.inSubroutines = map[blockKey]int32{key: b.number + 1}
	} else {
		w.inSubroutines[key] = b.number + 1
	}
	return b
}

// Translate returns the register code of a verified method, placed in space.
func Translate(m *class.Method, space *class.Space, hooks Hooks) (*Code, error) {
	t := translators.Get().(*translator)
	defer t.recycle()
	t.method, t.bytes, t.pool = m, m.Code.Bytes, &m.Version.File.Pool
	t.contexts, t.numbers = zeroed(t.contexts, 1), zeroed(t.numbers, len(t.bytes)+1)
	t.assignRegisters()
	t.base = int(t.lockRegister)
	synchronized := m.Flags.Has(classfile.Synchronized)
	if synchronized {
		t.base++
	}
	t.keepsLocals = hooks.KeepsLocals != nil && hooks.KeepsLocals(m)
	if hooks.Sites != nil && hooks.Sites.SetsSites(m) {
		t.sites = hooks.Sites
		t.base++
	}
	// A call's arguments lie twice in the frame: as operands, and in the callee's registers.
	t.mapWords = (t.base + 2*(int(m.Code.MaxStack)+spareOperands) + HeaderRegisters + 63) / 64
	t.buriedRoots, t.extent = zeroed(t.buriedRoots, t.mapWords), t.base
	if err := t.findLeaders(); err != nil {
		return nil, err
	}
	t.checksLocks = t.locks && !locksInPairs(&m.Code, t.pool)
	t.locals = zeroed(t.locals, t.base/64+1)
	for i, kind := range m.Traits().Params {
		t.locals.set(i, kind == class.Reference)
	}
	if t.sites != nil {
		t.emit(Instr{Op: SaveSite, A: t.savedSiteRegister()})
		t.last().result = class.Long
	}
	if synchronized {
		t.lock()
	}
	prologue := len(t.out)
	t.blockAt(blockKey{})
	for len(t.work) > 0 && t.err == nil {
		t.translateBlock(heap.Pop(&t.work).(*block))
	}
	if t.err == nil && t.extent > math.MaxUint16 {
		t.fail("needs over 65535 registers")
	}
	if t.err != nil {
		return nil, t.err
	}
	return t.place(space, prologue)
}

func (t *translator) fail(problem string) {
	t.err = class.Errorf("InternalError", "method '%s' %s", t.method, problem)
}

// plainLengths has the length of each instruction that neither jumps nor locks, if its opcode tells that.
var plainLengths = func() (table [256]uint8) {
	for op := range bytecode.GotoW {
		if !op.IsBranch() && op != bytecode.Monitorenter && op != bytecode.Monitorexit {
			table[op] = uint8(op.Length())
		}
	}
	return table
}()

func (t *translator) findLeaders() error {
	t.leaders = zeroed(t.leaders, len(t.bytes)/64+1)
	for code, bci := t.bytes, 0; bci < len(code); {
		if n := int(plainLengths[code[bci]]); n != 0 && bci+n <= len(code) {
			bci += n
			continue
		}
		in, err := bytecode.Decode(t.bytes, bci)
		if err != nil {
			return class.Errorf("VerifyError", "%v in '%s'", err, t.method)
		}
		switch op := in.Op; {
		case op == bytecode.Tableswitch || op == bytecode.Lookupswitch:
			for i := range in.Cases() {
				_, target := in.Case(t.bytes, i)
				t.leaders.set(target, true)
			}
			fallthrough
		case op >= bytecode.Ifeq && op <= bytecode.Jsr, op == bytecode.Ifnull, op == bytecode.Ifnonnull:
			t.leaders.set(in.Target, true)
		case op == bytecode.Monitorenter || op == bytecode.Monitorexit:
			t.locks = true
		}
		bci = in.Next
	}
	for _, h := range t.method.Code.Handlers() {
		t.leaders.set(int(h.Start), true)
	}
	return nil
}

// manyLocals is how many locals a method may have, and still give a register to those that it never uses.
const manyLocals = 1 << 15

// assignRegisters packs the parameters, so that a call passes one register for
// each; the second slots of long and double parameters come after them.
func (t *translator) assignRegisters() {
	params := t.method.Traits().Params
	t.register = zeroed(t.register, int(t.method.Code.MaxLocals))
	slot, next := 0, uint16(len(params))
	for i, kind := range params {
		t.register[slot] = uint16(i)
		if slot++; kind.IsWide() {
			t.register[slot] = next
			slot, next = slot+1, next+1
		}
	}
	var used bitset
	if len(t.register) > manyLocals {
		used = t.writtenLocals()
	}
	for ; slot < len(t.register); slot++ {
		if used == nil || used.has(slot) {
			t.register[slot], next = next, next+1
		}
	}
	t.lockRegister = next
}

func (t *translator) writtenLocals() bitset {
	written := newBitset(math.MaxUint16 + 2)
	for in, err := bytecode.Decode(t.bytes, 0); err == nil; in, err = bytecode.Decode(t.bytes, in.Next) {
		if in.Op >= bytecode.Istore && in.Op <= bytecode.Astore {
			written.set(in.Index, true)
			written.set(in.Index+1, true) // of a long or a double
		}
	}
	return written
}

func (t *translator) lock() {
	if t.method.IsStatic() {
		t.emit(Instr{Op: Mirror, A: t.lockRegister, Y: uint32(t.method.Class.ID)})
	} else {
		t.emit(Instr{Op: Move, A: t.lockRegister})
	}
	t.last().result = class.Reference
	t.locals.set(int(t.lockRegister), true)
	t.monitor(MonitorEnter, t.lockRegister)
}

// blockAt merges the current state into a block. A block is translated again
// whenever one of its locals turns out not to be a reference.
func (t *translator) blockAt(key blockKey) *block {
	b, known := t.reach(key)
	if !known {
		for _, o := range t.stack {
			b.stack = append(b.stack, o.kind)
		}
	}
	return b
}

func (t *translator) reach(key blockKey) (b *block, known bool) {
	b = t.findBlock(key)
	if known = b != nil; !known {
		b = t.addBlock(key)
	}
	if (!known || b.locals.intersect(t.locals)) && !b.queued {
		b.queued = true
		heap.Push(&t.work, b)
	}
	return b, known
}

func (t *translator) reachHandlers() {
	t.localsDirty = false
	for _, h := range t.method.Code.Handlers() {
		if h.Start <= t.here.bci && t.here.bci < h.End {
			b, _ := t.reach(blockKey{h.Target, handlerContext(t.contexts, t.here.context, int(h.Start), int(h.End))})
			b.stack, b.handler = append(b.stack[:0], class.Reference), true
		}
	}
}

func (t *translator) translateBlock(b *block) {
	b.queued, b.falls, b.from = false, false, len(t.out)
	t.drop(len(t.stack))
	t.here, t.localsDirty, t.result = b.key, true, -1
	copy(t.locals, b.locals)
	for _, s := range b.stack {
		t.push(s)
	}
	for handlers := len(t.method.Code.Handlers()) > 0; t.err == nil; {
		in, err := bytecode.Decode(t.bytes, int(t.here.bci))
		if err != nil {
			t.fail("runs past its end")
			break
		}
		if t.localsDirty && handlers {
			t.reachHandlers()
		}
		next := t.translate(in)
		if next == noSuccessor {
			break
		}
		if t.leaders.has(next) {
			t.jump(next)
			b.falls = true
			break
		}
		t.here.bci = uint16(next)
	}
	b.to = len(t.out)
}

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (s bitset) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

func (s bitset) set(i int, on bool) {
	if s[i>>6] &^= 1 << (i & 63); on {
		s[i>>6] |= 1 << (i & 63)
	}
}

func (s bitset) intersect(other bitset) (changed bool) {
	for i, word := range s {
		s[i] &= other[i]
		changed = changed || s[i] != word
	}
	return changed
}
