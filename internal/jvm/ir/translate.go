package ir

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A blockKey names a block: its first bytecode, within one inlined subroutine call.
type blockKey struct{ bci, context uint16 }

func (k blockKey) compare(o blockKey) int {
	return cmp.Or(cmp.Compare(k.context, o.context), cmp.Compare(k.bci, o.bci))
}

// A block runs from one branch target to the next. On entry, every operand is
// in its own register.
type block struct {
	key      blockKey
	locals   bitset       // the references, over all paths seen so far
	stack    []class.Kind // the same on every path
	handler  bool
	queued   bool
	from, to int // its latest translation, in translator.out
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

// An emitted instruction waits for its block to be given a position.
type emitted struct {
	Instr
	site   site
	target *block
	falls  bool // a jump that can go if its target comes next
}

type translator struct {
	method *class.Method
	bytes  []byte
	pool   *classfile.Pool
	sites  Sites // nil unless the method sets them

	keepsLocals  bool
	locks        bool // it has a monitorenter or a monitorexit
	checksLocks  bool
	leaders      bitset
	register     []uint16 // of each local
	lockRegister uint16   // follows those of the locals
	base         int      // the register of the bottom operand
	extent       int      // registers used so far

	*workspace
	work     worklist
	contexts []subroutine
	mapWords int
	scratch  bitset
	err      error

	// The state within the current block.
	here        blockKey
	locals      bitset
	localsDirty bool // changed since the handlers last saw them
	result      int  // the index in out of the instruction that made the top operand, or -1
}

// A workspace is what one translation leaves to the next, since it would be most of a start's garbage.
type workspace struct {
	blocks  map[blockKey]*block
	reached []*block // and, past its length, those to use again
	out     []emitted
	maps    []uint64
	stack   []operand // within the current block
}

var workspaces = sync.Pool{New: func() any { return &workspace{blocks: map[blockKey]*block{}} }}

func (w *workspace) recycle() {
	for _, b := range w.reached { // clear would take as long as the largest method needs
		delete(w.blocks, b.key)
	}
	w.reached, w.out, w.maps, w.stack = w.reached[:0], w.out[:0], w.maps[:0], w.stack[:0]
	workspaces.Put(w)
}

func (w *workspace) addBlock(key blockKey, locals bitset) *block {
	n := len(w.reached)
	if w.reached = slices.Grow(w.reached, 1)[:n+1]; w.reached[n] == nil {
		w.reached[n] = new(block)
	}
	b := w.reached[n]
	*b, w.blocks[key] = block{key: key, locals: append(b.locals[:0], locals...), stack: b.stack[:0]}, b
	return b
}

// Translate returns the register code of a verified method, placed in space.
func Translate(m *class.Method, space *class.Space, hooks Hooks) (*Code, error) {
	t := &translator{
		method: m, bytes: m.Code.Bytes, pool: &m.Version.File.Pool,
		workspace: workspaces.Get().(*workspace), contexts: make([]subroutine, 1),
	}
	defer t.recycle()
	t.out = slices.Grow(t.out, len(t.bytes)/2)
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
	t.scratch, t.extent = make(bitset, t.mapWords), t.base
	if err := t.findLeaders(); err != nil {
		return nil, err
	}
	t.checksLocks = t.locks && !locksInPairs(&m.Code, t.pool)
	t.locals = newBitset(t.base)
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

func (t *translator) findLeaders() error {
	t.leaders = newBitset(len(t.bytes) + 1)
	for bci := 0; bci < len(t.bytes); {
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
	for _, h := range t.method.Code.Handlers {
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
	t.register = make([]uint16, t.method.Code.MaxLocals)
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
	b, known = t.blocks[key]
	if !known {
		b = t.addBlock(key, t.locals)
	}
	if (!known || b.locals.intersect(t.locals)) && !b.queued {
		b.queued = true
		heap.Push(&t.work, b)
	}
	return b, known
}

func (t *translator) reachHandlers() {
	t.localsDirty = false
	for _, h := range t.method.Code.Handlers {
		if h.Start <= t.here.bci && t.here.bci < h.End {
			b, _ := t.reach(blockKey{h.Target, handlerContext(t.contexts, t.here.context, int(h.Start), int(h.End))})
			b.stack, b.handler = append(b.stack[:0], class.Reference), true
		}
	}
}

func (t *translator) translateBlock(b *block) {
	b.queued, b.from = false, len(t.out)
	t.here, t.stack, t.localsDirty, t.result = b.key, t.stack[:0], true, -1
	copy(t.locals, b.locals)
	for _, s := range b.stack {
		t.push(s)
	}
	for t.err == nil {
		in, err := bytecode.Decode(t.bytes, int(t.here.bci))
		if err != nil {
			t.fail("runs past its end")
			break
		}
		if t.localsDirty {
			t.reachHandlers()
		}
		next := t.translate(in)
		if next == noSuccessor {
			break
		}
		if t.leaders.has(next) {
			t.jump(next)
			t.out[len(t.out)-1].falls = true
			break
		}
		t.here.bci = uint16(next)
	}
	b.to = len(t.out)
}

// place lays the blocks out in bytecode order, in mapped memory. Each handler
// gets a Catch at the end, which names the exception's register and jumps.
func (t *translator) place(space *class.Space, prologue int) (*Code, error) {
	blocks := t.reached
	slices.SortFunc(blocks, func(a, b *block) int { return a.key.compare(b.key) })
	code := &Code{
		Method: t.method, FrameBytes: uintptr(t.extent) * 8, Lock: t.lockRegister, Locked: prologue, ChecksLocks: t.checksLocks,
		SetsSites: t.sites != nil, SavedSite: t.savedSiteRegister(), KeepsLocals: t.keepsLocals,
		maps: slices.Clone(t.maps), mapWords: t.mapWords, contexts: t.contexts,
	}
	size := prologue
	for i, b := range blocks {
		if last := &t.out[b.to-1]; last.falls && i+1 < len(blocks) && last.target == blocks[i+1] {
			b.to--
		}
		b.position = size
		size += b.to - b.from
	}
	catches := len(t.out)
	for _, b := range blocks {
		if b.handler {
			if code.handlers == nil {
				code.handlers = map[blockKey]int{}
			}
			code.handlers[b.key] = size
			size++
			t.out = append(t.out, emitted{Instr: Instr{Op: Catch, A: uint16(t.base)}, site: site{result: class.Reference}, target: b})
		}
	}
	var err error
	if code.Start, err = space.Allocate(t.method.Class, uintptr(size)*InstrSize); err != nil {
		return nil, err
	}
	code.Instrs, code.sites = unsafe.Slice((*Instr)(space.At(code.Start)), size)[:0], make([]site, 0, size)
	code.add(t.out[:prologue])
	for _, b := range blocks {
		code.add(t.out[b.from:b.to])
	}
	code.add(t.out[catches:])
	return code, nil
}

func (c *Code) add(instructions []emitted) {
	for _, e := range instructions {
		if e.target != nil {
			e.X = int32(e.target.position-len(c.Instrs)) * int32(InstrSize)
		}
		c.Instrs, c.sites = append(c.Instrs, e.Instr), append(c.sites, e.site)
	}
}

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (s bitset) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s bitset) set(i int, on bool) {
	if s[i/64] &^= 1 << (i % 64); on {
		s[i/64] |= 1 << (i % 64)
	}
}

func (s bitset) intersect(other bitset) (changed bool) {
	for i, word := range s {
		s[i] &= other[i]
		changed = changed || s[i] != word
	}
	return changed
}
