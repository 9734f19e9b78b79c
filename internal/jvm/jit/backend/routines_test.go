package backend_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var routineTests = map[intrinsic.ID]func(*bench){
	intrinsic.IdentityHash: (*bench).identityHash, intrinsic.IsArray: (*bench).isArray, intrinsic.IsInstance: (*bench).isInstance,
	intrinsic.IsAssignableFrom: (*bench).isAssignableFrom, intrinsic.Clone: (*bench).clone,
	intrinsic.NewArray: (*bench).newArray, intrinsic.ArrayCopy: (*bench).arraycopy,
	intrinsic.FillBytes: fill(class.Byte), intrinsic.FillChars: fill(class.Char), intrinsic.FillInts: fill(class.Int), intrinsic.FillLongs: fill(class.Long),
	intrinsic.EqualBytes: (*bench).equalBytes, intrinsic.IndexOfByte: (*bench).indexOfByte, intrinsic.Inflate: (*bench).inflate,
	intrinsic.HasNegatives:   positives(func(count, length int) int { return min(length-count, 1) }),
	intrinsic.CountPositives: positives(func(count, _ int) int { return count }),

	intrinsic.CopyMemory: (*bench).copyMemory,
	intrinsic.Mismatch:   (*bench).mismatch, intrinsic.EncodeBase64: (*bench).encodeBase64, intrinsic.DecodeBase64: (*bench).decodeBase64,
	intrinsic.CRC32: sumsCRC(crc32.IEEE), intrinsic.CRC32C: sumsCRC(crc32.Castagnoli),
	intrinsic.CompareLatin1: compares(1, 1), intrinsic.CompareUTF16: compares(2, 2),
	intrinsic.CompareLatin1ToUTF16: compares(1, 2), intrinsic.CompareUTF16ToLatin1: compares(2, 1),
	intrinsic.FindLatin1Char: findsChar(1), intrinsic.FindUTF16Char: findsChar(2),
	intrinsic.FindLatin1: findsText(1, 1), intrinsic.FindUTF16: findsText(2, 2), intrinsic.FindLatin1InUTF16: findsText(2, 1),

	intrinsic.CurrentThread: reads(0), intrinsic.CarrierThread: reads(vm.CarrierOffset), intrinsic.ScopedValues: reads(vm.ScopedValuesOffset),
	intrinsic.SetCurrentThread: changes(0, 5, 9, 7, 9), intrinsic.SetScopedValues: changes(vm.ScopedValuesOffset, 5, 7, 7),
	intrinsic.Pin: changes(vm.PinsOffset, 5, 6), intrinsic.Unpin: (*bench).unpin, intrinsic.Nothing: changes(0, 5, 5, 7, 9),
}

func (b *bench) threadWord(offset int32) *object.Ref {
	return (*object.Ref)(unsafe.Add(unsafe.Pointer(b.thread.CurrentThread()), offset))
}

func reads(offset int32) func(*bench) {
	return func(b *bench) {
		b.thread = &vm.Stack{Thread: new(vm.Thread)}
		*b.threadWord(offset) = 42
		b.returns(42)
	}
}

// changes checks a word of the thread after a call.
func changes(offset int32, before, after object.Ref, args ...any) func(*bench) {
	return func(b *bench) {
		b.thread = &vm.Stack{Thread: new(vm.Thread)}
		*b.threadWord(offset) = before
		if _, stop := b.run(b.address, b.stack(args...)); stop != backend.Returned || *b.threadWord(offset) != after {
			b.errorf("gives the stop %d and leaves %d, want %d", stop, *b.threadWord(offset), after)
		}
	}
}

func (b *bench) unpin() {
	changes(vm.PinsOffset, 1, 0)(b)
	b.declines()
}

// lengths lie round each size of move, and the multiples of a vector.
var lengths = []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 63, 64, 65, 97}

func TestEachLineOfTheTableHasATest(t *testing.T) {
	for _, line := range intrinsic.For(intrinsic.Routine) {
		if routineTests[line.ID] == nil {
			t.Errorf("%s.%s lacks a test of its routine", line.Class, line.Name)
		}
	}
}

func TestRoutinesAgreeWithTheirModels(t *testing.T) {
	p := newProcessor(t)
	jittest.Run(t, func(th *vm.Thread) {
		for _, line := range intrinsic.For(intrinsic.Routine) {
			b := &bench{processor: p, t: t, th: th, line: line}
			if p.serve(th.VM()); p.Routine(line.ID) == nil {
				continue
			}
			b.assemble(barrier.Barrier{})
			mark := th.Mark()
			routineTests[line.ID](b)
			th.Release(mark)
		}
	})
}

// A bench calls one routine, with ints and handles.
type bench struct {
	*processor
	t       *testing.T
	th      *vm.Thread
	line    intrinsic.Intrinsic
	address uintptr
	marking bool // the snapshot barrier is on
}

func (b *bench) assemble(writes barrier.Barrier) {
	b.serveUnder(b.th.VM(), writes)
	b.address = b.place(b.Routine(b.line.ID))
}

func (b *bench) errorf(format string, args ...any) {
	b.t.Helper()
	b.t.Errorf(b.line.Name+b.line.Descriptor+": "+format, args...)
}

func (b *bench) ref(h vm.Handle) (r object.Ref) {
	b.th.WithLeaf(func(l vm.Leaf) { r = l.Ref(h) })
	return r
}

func (b *bench) stack(args ...any) *vm.Stack {
	var values []vm.Value
	for _, arg := range args {
		if h, ok := arg.(vm.Handle); ok {
			values = append(values, vm.Value(b.ref(h)))
		} else {
			values = append(values, vm.Value(arg.(int)))
		}
	}
	s := jittest.NewStack(values...)
	s.Mutator.Log.Marking = b.marking
	return s
}

func (b *bench) class(name string) *class.Class { return jvmtest.Must(b.th.Loading.BootClass(name)) }
func (b *bench) mirror(name string) vm.Handle   { return b.th.Mirror(b.class(name)) }
func (b *bench) text() vm.Handle                { return jvmtest.Must(b.th.NewString("text")) }

// array returns an array whose bytes count from 1 to 127, again and again.
func (b *bench) array(k class.Kind, length int) vm.Handle {
	h := jvmtest.Must(b.th.NewArray(b.th.VM().Primitive(k), length))
	for i := range length * int(k.Size()) {
		b.memory(h)[i] = byte(1 + i%127)
	}
	return h
}

// memory returns an array's elements, and what a vector too many would reach.
func (b *bench) memory(array vm.Handle) []byte {
	size := b.th.Length(array) * int(b.th.ClassOf(array).Component.Kind.Size())
	return unsafe.Slice((*byte)(b.th.VM().Heap.Memory().Addr(b.ref(array), object.ElementsOffset)), size+32)
}

func (b *bench) returns(want int, args ...any) {
	b.t.Helper()
	if got, stop := b.run(b.address, b.stack(args...)); stop != backend.Returned || got != vm.Value(want) {
		b.errorf("%v gives %d and the stop %d, want %d", args, got.Long(), stop, want)
	}
}

// writes checks that the routine changes an array as a model changes a copy of it.
func (b *bench) writes(array vm.Handle, model func([]byte), args ...any) {
	b.t.Helper()
	want := slices.Clone(b.memory(array))
	model(want)
	if _, stop := b.run(b.address, b.stack(args...)); stop != backend.Returned || !bytes.Equal(b.memory(array), want) {
		b.errorf("%v gives the stop %d and\n%v, want\n%v", args, stop, b.memory(array), want)
	}
}

// declines checks that the call goes on to Go, with its arrays as they were.
func (b *bench) declines(args ...any) {
	b.t.Helper()
	contents := func() (all []byte) {
		for _, arg := range args {
			if h, ok := arg.(vm.Handle); ok && h != vm.Null && b.th.ClassOf(h).IsArray() {
				all = append(all, b.memory(h)...)
			}
		}
		return all
	}
	before := contents()
	if _, stop := b.run(b.address, b.stack(args...)); stop != backend.Calling || !bytes.Equal(contents(), before) {
		b.errorf("%v gives the stop %d, and should be declined untouched", args, stop)
	}
}

// badSpans are starts and counts that do not fit in eight elements.
var badSpans = [][2]int{{-1, 1}, {0, -1}, {1, -1}, {0, 9}, {8, 1}, {9, 0}, {math.MaxInt32, 2}, {math.MinInt32, math.MinInt32}}

func (b *bench) declinesBadCopies(from, to vm.Handle) {
	b.declines(vm.Null, 0, to, 0, 0)
	b.declines(from, 0, vm.Null, 0, 0)
	for _, span := range badSpans {
		b.declines(from, span[0], to, 0, span[1])
		b.declines(from, 0, to, span[0], span[1])
	}
}

func (b *bench) identityHash() {
	x := b.text()
	b.declines(vm.Null)
	b.declines(x) // it has none yet
	b.returns(int(b.th.IdentityHash(x)), x)
}

func (b *bench) isArray() {
	b.returns(1, b.th.Mirror(b.th.ClassOf(b.array(class.Int, 0))))
	b.returns(1, b.th.Mirror(b.th.VM().ObjectClass().Array()))
	b.returns(0, b.mirror("java/lang/String"))
	b.returns(0, b.th.Mirror(b.th.VM().Primitive(class.Int)))
}

func (b *bench) isInstance() {
	b.returns(1, b.mirror("java/lang/String"), b.text())
	b.returns(1, b.mirror("java/lang/Object"), b.text())
	b.returns(0, b.mirror("java/lang/Number"), b.text())
	b.declines(b.mirror("java/lang/AutoCloseable"), b.text())
	b.declines(b.mirror("java/lang/String"), vm.Null)
}

func (b *bench) isAssignableFrom() {
	text, number, runnable := b.mirror("java/lang/String"), b.mirror("java/lang/Number"), b.mirror("java/lang/Runnable")
	b.returns(1, number, b.mirror("java/lang/Integer"))
	b.returns(0, number, text)
	b.returns(0, b.mirror("java/lang/Object"), b.th.Mirror(b.th.VM().Primitive(class.Int)))
	b.declines(number, vm.Null)
	b.declines(runnable, text)
	for want, c := range []vm.Handle{text, b.mirror("java/lang/Thread")} {
		b.th.VM().Classes.Space.AskSubtype(b.th.FromMirror(c), b.th.FromMirror(runnable))
		b.returns(want, runnable, c)
	}
}

// newArray lends the routine an array's elements as its buffer.
func (b *bench) newArray() {
	const room = 1024
	chars := b.th.VM().Primitive(class.Char)
	for _, n := range append([]int{-1, math.MinInt32, math.MaxInt32, (room - 16) / 2, (room-16)/2 + 1}, lengths...) {
		buffer := b.array(class.Byte, room)
		s, start, heap := b.stack(b.th.Mirror(chars), n), b.ref(buffer).Offset()+object.ElementsOffset, b.th.VM().Heap.Memory()
		s.Mutator.Cursor, s.Mutator.Limit = start, start+room
		got, stop := b.run(b.address, s)
		if size, r := (object.ElementsOffset+2*n+7)&^7, object.Ref(got); n < 0 || size > room {
			if stop != backend.Calling || s.Mutator.Cursor != start {
				b.errorf("the length %d was not declined", n)
			}
		} else if stop != backend.Returned || r.Offset() != start || s.Mutator.Cursor != start+uintptr(size) || heap.TypeOf(r) != chars.Array().ID || int(heap.Length(r)) != n {
			b.errorf("the array of length %d is wrong", n)
		}
	}
	b.declines(vm.Null, 1)
}

func (b *bench) clone() {
	const room = 128
	originals := []vm.Handle{jvmtest.Must(b.th.Construct("java/util/ArrayList", "()V"))}
	for _, n := range lengths {
		originals = append(originals, b.array(class.Byte, n), b.array(class.Int, n))
	}
	for _, h := range originals {
		buffer, size := b.array(class.Long, room/8+1), b.th.ClassOf(h).Size
		if c := b.th.ClassOf(h); c.IsArray() {
			size = object.Align(vm.ElementOffset(c.Component.Kind, b.th.Length(h)))
		}
		s, start, want := b.stack(h), b.ref(buffer).Offset()+object.ElementsOffset, bytes.Clone(b.memory(buffer))
		s.Mutator.Cursor, s.Mutator.Limit, s.Mutator.Site = start, start+room, 0
		wantStop, wantCursor := backend.Calling, start
		if size <= room {
			copy(want, unsafe.Slice((*byte)(b.th.VM().Heap.Memory().Addr(b.ref(h), 0)), size))
			clear(want[:object.WordSize])
			wantStop, wantCursor = backend.Returned, start+size
		}
		got, stop := b.run(b.address, s)
		if stop != wantStop || s.Mutator.Cursor != wantCursor || !bytes.Equal(b.memory(buffer), want) || stop == backend.Returned && object.Ref(got).Offset() != start {
			b.errorf("the copy of %d bytes is wrong", size)
		}
	}
	s := b.stack(b.text()) // which is not Cloneable
	s.Mutator.Limit = math.MaxInt32
	if _, stop := b.run(b.address, s); stop != backend.Calling {
		b.errorf("a String was not declined")
	}
}

func (b *bench) arraycopy() {
	for _, k := range []class.Kind{class.Byte, class.Char, class.Int, class.Long} {
		for _, n := range lengths {
			for _, at := range [][2]int{{0, 0}, {0, 1}, {1, 0}, {2, 35}, {35, 2}} {
				size, to := int(k.Size()), b.array(k, n+35)
				for _, from := range []vm.Handle{to, b.array(k, n+35)} {
					b.writes(to, func(m []byte) { copy(m[at[1]*size:], b.memory(from)[at[0]*size:][:n*size]) }, from, at[0], to, at[1], n)
				}
			}
		}
	}
	references := func(name string) vm.Handle { return jvmtest.Must(b.th.NewArray(b.class(name), 400)) }
	objects, strings := references("java/lang/Object"), references("java/lang/String")
	b.declinesBadCopies(b.array(class.Int, 8), b.array(class.Int, 8))
	b.declines(b.array(class.Int, 8), 0, b.array(class.Float, 8), 0, 1)
	b.declines(b.array(class.Int, 8), 0, objects, 0, 1)
	b.declines(objects, 0, b.array(class.Int, 8), 0, 1)
	b.copiesWhatFits()
	b.declines(b.text(), 0, b.text(), 0, 0)

	b.th.SetElement(strings, 0, b.text().Value())
	const first, count = 130, 260
	start := b.ref(objects).Offset() + vm.ElementOffset(class.Reference, first)
	cards, want := make([]byte, start>>barrier.CardShift+8), make([]byte, start>>barrier.CardShift+8)
	b.marking = true
	for _, before := range []barrier.Logging{barrier.Snapshot, barrier.Coalescing} {
		for _, table := range []unsafe.Pointer{nil, unsafe.Pointer(&cards[0])} {
			b.assemble(barrier.Barrier{Before: before, Cards: table})
			b.declines(strings, 0, objects, first, count)
		}
	}
	b.marking = false
	barrier.Barrier{Cards: unsafe.Pointer(&want[0])}.WroteRange(start, start+4*count)
	for _, before := range []barrier.Logging{barrier.NoLog, barrier.Snapshot} {
		clear(cards)
		b.assemble(barrier.Barrier{Before: before, Cards: unsafe.Pointer(&cards[0])})
		b.writes(objects, func(m []byte) { copy(m[4*first:], b.memory(strings)[:4*count]) }, strings, 0, objects, first, count)
		if !bytes.Equal(cards, want) {
			b.errorf("the wrong cards are dirty")
		}
	}
}

// copiesWhatFits takes arrays of two types, which a back end may also leave to the native.
func (b *bench) copiesWhatFits() {
	from := jvmtest.Must(b.th.NewArray(b.th.VM().ObjectClass(), 3))
	b.th.SetElement(from, 0, jvmtest.Must(b.th.New(b.class("java/lang/Integer"))).Value())
	b.th.SetElement(from, 2, b.text().Value())
	_, checks := underTest.(amd64.Processor)
	for _, name := range []string{"java/lang/Integer", "java/lang/Number"} {
		to := jvmtest.Must(b.th.NewArray(b.class(name), 4))
		if b.declines(from, 2, to, 0, 1); checks {
			b.writes(to, func(m []byte) { copy(m[4:], b.memory(from)[:8]) }, from, 0, to, 1, 2)
		}
	}

	// No display has these. An Integer's table has no answer at first, and then yes and no among others.
	space, integer := b.th.VM().Classes.Space, b.class("java/lang/Integer")
	b.declines(from, 0, jvmtest.Must(b.th.NewArray(b.class("java/lang/Runnable"), 1)), 0, 1)
	interfaces := []string{"java/lang/Runnable", "java/lang/Comparable", "java/util/List", "java/io/Serializable", "java/util/Map", "java/lang/constant/Constable"}
	for _, name := range interfaces {
		space.CheckSubtype(integer, b.class(name))
	}
	for _, name := range interfaces {
		to := jvmtest.Must(b.th.NewArray(b.class(name), 4))
		if checks && integer.IsSubtypeOf(b.class(name)) {
			b.writes(to, func(m []byte) { copy(m[4:], b.memory(from)[:8]) }, from, 0, to, 1, 2)
		} else {
			b.declines(from, 0, to, 0, 1)
		}
	}
}

func fill(k class.Kind) func(*bench) {
	return func(b *bench) {
		value := vm.Value(0xf1f2f3f4f5f6f7f8).Narrow(k)
		for _, n := range lengths {
			array := b.array(k, n)
			b.writes(array, func(m []byte) {
				copy(m, bytes.Repeat(binary.LittleEndian.AppendUint64(nil, uint64(value))[:k.Size()], n))
			}, array, int(value))
		}
		b.declines(vm.Null, 0)
	}
}

func (b *bench) equalBytes() {
	for _, n := range lengths {
		x, y := b.array(class.Byte, n), b.array(class.Byte, n)
		b.returns(1, x, y)
		b.returns(0, x, b.array(class.Byte, n+1))
		for i := range n {
			b.memory(y)[i] ^= 0x80
			b.returns(0, x, y)
			b.memory(y)[i] ^= 0x80
		}
		b.declines(x, vm.Null)
	}
}

func (b *bench) indexOfByte() {
	for _, n := range lengths {
		x := b.array(class.Byte, n)
		for _, from := range []int{0, min(1, n), n / 2, n} {
			for c := range n + 2 { // 0 is in the padding
				want := bytes.IndexByte(b.memory(x)[from:n], byte(c))
				if want >= 0 {
					want += from
				}
				b.returns(want, x, c, from)
			}
		}
		b.declines(x, 0x101, 0)
		b.declines(x, -1, 0)
		b.declines(x, 1, -1)
		b.declines(x, 1, n+1)
	}
}

func (b *bench) inflate() {
	for _, n := range lengths {
		from, to := b.array(class.Byte, n+2), b.array(class.Char, n+4)
		for i := 0; i < n; i += 3 {
			b.memory(from)[i] |= 0x80
		}
		b.writes(to, func(m []byte) {
			for i, c := range b.memory(from)[1:][:n] {
				binary.LittleEndian.PutUint16(m[2*(3+i):], uint16(c))
			}
		}, from, 1, to, 3, n)
	}
	b.declinesBadCopies(b.array(class.Byte, 8), b.array(class.Char, 8))
}

// positives takes the result for so many bytes before the first negative one.
func positives(result func(count, length int) int) func(*bench) {
	return func(b *bench) {
		for _, n := range longLengths {
			x := b.array(class.Byte, n+2)
			b.memory(x)[0] = 0xff // outside the span, like the first that is set below
			for count := n; count >= 0; count-- {
				b.memory(x)[1+count] = 0x80
				b.returns(result(count, n), x, 1, n)
			}
		}
		for _, span := range badSpans {
			b.declines(b.array(class.Byte, 8), span[0], span[1])
		}
	}
}
