package parse

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A concatenation measures its pieces, allocates the array and fills it. Its constants decide
// the coder; a wider operand, or null, is left to the native.
//
// Digits are made eight at a time in a long, and added to what the array holds there, which is
// zero or another piece. So one that starts before the elements rewrites the header unchanged.

const (
	mostPieces        = 24
	longestImmediate  = 32 // bytes of a constant that are stored, not copied
	eightDigits       = 100_000_000
	pieceInstructions = 6 // what a piece counts for against the budget of inlining
)

var powersOfTen = [...]int64{0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

type piece struct {
	kind   class.Kind
	value  *ssa.Value
	bytes  *ssa.Value // a string's array
	length *ssa.Value // in characters, as a long
	digits *ssa.Value // of a number
}

type joining struct {
	*quickPath
	text  *class.Class // String
	coder int          // 1 for UTF-16
	array *ssa.Value
}

// concatenate parses a call of the native that joins strings.
func (a *activation) concatenate(m *class.Method, c vm.Concatenation, args []*ssa.Value) (*ssa.Value, bool) {
	constants := args[len(args)-1]
	if constants.Object == object.Null && !constants.IsConst() || len(c.Pieces) > mostPieces || a.f.Parsed > forcedBudget {
		return nil, false
	}
	pieces, operands, taken := make([]piece, len(c.Pieces)), args, 0
	for i := range pieces {
		if kind := class.Kind(c.Pieces[i]); kind == vm.ConstantPiece {
			pieces[i] = piece{kind: vm.StringPiece, value: a.constantLoad(constants, vm.ElementOffset(class.Reference, taken))}
			taken++
		} else {
			pieces[i], operands = piece{kind: kind, value: operands[0]}, operands[1:]
		}
	}
	return a.quickly(m, args, func(q *quickPath) *ssa.Value { return q.joinPieces(pieces, c.MayShare) }), true
}

// joinPieces returns the new String. If mayShare is set, it refuses an empty piece.
func (q *quickPath) joinPieces(pieces []piece, mayShare bool) *ssa.Value {
	q.f.Parsed += pieceInstructions * len(pieces)
	j := &joining{quickPath: q, text: q.vm.Classes.Boot.Find("java/lang/String")}
	if q.vm.ClassConfig().NoCompactStrings || slices.ContainsFunc(pieces, func(p piece) bool { _, wide := j.known(p); return wide }) {
		j.coder = 1
	}
	starts := []*ssa.Value{j.long(0)}
	for i := range pieces {
		if j.measure(&pieces[i]); mayShare {
			j.require(ssa.Ne, pieces[i].length, j.long(0))
		}
		starts = append(starts, j.longs(ssa.Add, starts[i], pieces[i].length))
	}
	size := j.longs(ssa.Shl, starts[len(pieces)], j.coder)
	j.require(ssa.Lt, size, j.long(math.MaxInt32/2))
	j.array = j.allocate(ssa.NewArray, j.vm.Primitive(class.Byte).Array(), j.op(ssa.Convert, class.Int, size))
	for i, p := range pieces { // first, since reading just after a narrower store is slow
		if p.kind != vm.StringPiece {
			j.putPrimitive(p, starts[i], starts[i+1])
		}
	}
	for i, p := range pieces {
		if p.kind == vm.StringPiece {
			j.putString(p, starts[i])
		}
	}
	result := j.allocate(ssa.New, j.text)
	j.initialize(result, j.text.LibraryField(library.StringValue), j.array)
	j.initialize(result, j.text.LibraryField(library.StringCoder), j.f.Int(int64(j.coder)))
	return result
}

// initialize writes a field of a new object.
func (a *activation) initialize(obj *ssa.Value, f *class.Field, value *ssa.Value) {
	v := a.f.NewValue(ssa.Store, class.Void, obj, value)
	v.Aux, v.Memory, v.Touches = int64(f.Offset), f.Kind, ssa.Field(f)
	a.store(v)
}

// known returns the bytes of a piece that is a constant string, and whether a constant needs UTF-16.
func (j *joining) known(p piece) (bytes []byte, wide bool) {
	if p.value.Object != object.Null {
		return j.Leaf.StringBytes(p.value.Object)
	}
	return nil, p.kind == class.Char && p.value.IsConst() && p.value.Aux > math.MaxUint8
}

func (j *joining) measure(p *piece) {
	switch p.kind {
	case vm.StringPiece:
		j.measureString(p)
	case class.Char:
		if p.length = j.long(1); j.coder == 0 {
			j.require(ssa.Le, p.value, j.f.Int(math.MaxUint8))
		}
	case class.Boolean:
		p.length = j.longs(ssa.Sub, len("false"), p.value)
	default:
		// The logarithm to the base 2 gives that to the base 10, or one more.
		p.value = j.long(p.value)
		size := j.op(ssa.Abs, class.Long, p.value)
		size = j.longs(ssa.Sub, size, j.longs(ssa.Ushr, size, 63)) // the least long has as many digits as the greatest
		bits := j.longs(ssa.Sub, 64, j.op(ssa.LeadingZeros, class.Int, size))
		guess := j.longs(ssa.Shr, j.longs(ssa.Mul, bits, 1233), 12)
		power := j.readFixed(uintptr(unsafe.Pointer(&powersOfTen)), class.Long, j.longs(ssa.Shl, guess, 3))
		p.digits = j.longs(ssa.Add, guess, j.test(ssa.Ge, size, power))
		p.length = j.longs(ssa.Add, p.digits, j.longs(ssa.Ushr, p.value, 63))
	}
}

func (j *joining) measureString(p *piece) {
	value := j.text.LibraryField(library.StringValue)
	if bytes, wide := j.known(*p); p.value.Object != object.Null {
		p.bytes, p.length = j.constantLoad(p.value, value.Offset), j.long(len(bytes)>>vm.Bool(wide))
		return
	}
	if !p.value.NonNull {
		j.require(ssa.Ne, p.value, j.f.Null())
		p.value = j.pin(ssa.CheckNull, p.value, nil)
	}
	coder := j.field(p.value, j.text.LibraryField(library.StringCoder))
	if j.coder == 0 {
		j.require(ssa.Eq, coder, j.f.Int(0))
		coder = j.f.Int(0)
	}
	p.bytes = j.field(p.value, value)
	p.length = j.long(j.op(ssa.Shr, class.Int, j.length(p.bytes), coder))
}

// offset returns where a character is in the array, plus some bytes.
func (j *joining) offset(index *ssa.Value, more int) *ssa.Value {
	return j.longs(ssa.Add, j.longs(ssa.Shl, index, j.coder), object.ElementsOffset+more)
}

func (j *joining) putString(p piece, start *ssa.Value) {
	bytes, wide := j.known(p)
	if !wide && j.coder == 1 && len(bytes) <= longestImmediate {
		bytes = widen(bytes)
	}
	if p.value.Object != object.Null && len(bytes) <= longestImmediate {
		j.putBytes(bytes, start)
		return
	}
	zero, at := j.f.Int(0), j.op(ssa.Convert, class.Int, start)
	copies, args := j.vm.Classes.Boot.Find("java/lang/System").MethodNamed("arraycopy"), []*ssa.Value{p.bytes, zero, j.array, at, j.length(p.bytes)}
	if j.coder == 1 {
		copies, args = j.text.DeclaredMethod("getBytes", "([BIB)V"), []*ssa.Value{p.value, j.array, at, j.f.Int(1)}
	}
	j.safepoint(j.f.NewValue(ssa.Call, class.Void, append([]*ssa.Value{j.entryOf(copies)}, args...)...), ssa.Repeat)
}

func widen(latin1 []byte) (utf16 []byte) {
	for _, b := range latin1 {
		utf16 = append(utf16, b, 0)
	}
	return utf16
}

func (j *joining) putBytes(bytes []byte, start *ssa.Value) {
	for done := 0; done < len(bytes); {
		for _, kind := range []class.Kind{class.Long, class.Int, class.Short, class.Byte} {
			if size := int(kind.Size()); size <= len(bytes) {
				var word [8]byte
				done = min(done, len(bytes)-size) // the last may overlap
				copy(word[:size], bytes[done:])
				j.raw(ssa.RawStore, kind, j.array, j.offset(start, done), j.f.Const(kind.Computational(), int64(binary.LittleEndian.Uint64(word[:]))))
				done += size
				break
			}
		}
	}
}

func (j *joining) putPrimitive(p piece, start, end *ssa.Value) {
	switch p.kind {
	case class.Char:
		j.raw(ssa.RawStore, []class.Kind{class.Byte, class.Char}[j.coder], j.array, j.offset(start, 0), p.value)
	case class.Boolean:
		no, yes := int64(binary.LittleEndian.Uint64([]byte("\x00\x00\x00false"))), int64(binary.LittleEndian.Uint64([]byte("\x00\x00\x00\x00true")))
		j.addText(j.longs(ssa.Add, j.longs(ssa.Mul, p.value, yes-no), no), end)
	default:
		groups := 3
		if p.kind == class.Int {
			groups = 2
		}
		j.putDigits(p.value, p.digits, end, groups)
		j.addAt(class.Byte, j.offset(start, 0), j.op(ssa.Convert, class.Int, j.longs(ssa.And, j.longs(ssa.Shr, p.value, 63), int('-'))))
	}
}

// putDigits writes a number, without its sign, so that it ends before an index. It has at most some groups of eight digits.
func (j *joining) putDigits(number, digits, end *ssa.Value, groups int) {
	var quotient *ssa.Value
	if groups > 1 {
		quotient = j.longs(ssa.Div, number, eightDigits)
		number = j.longs(ssa.Sub, number, j.longs(ssa.Mul, quotient, eightDigits))
	}
	// Each step halves every part, and puts its high digits first.
	text := j.op(ssa.Abs, class.Long, number)
	for _, s := range [...]struct{ divisor, inverse, shift, mask, bits int }{
		{10_000, 109_951_163, 40, -1, 32}, {100, 10_486, 20, 0x7f_0000007f, 16}, {10, 103, 10, 0x000f_000f_000f_000f, 8},
	} {
		high := j.longs(ssa.And, j.longs(ssa.Ushr, j.longs(ssa.Mul, text, s.inverse), s.shift), s.mask)
		text = j.longs(ssa.Add, j.longs(ssa.Shl, text, s.bits), j.longs(ssa.Mul, high, 1-s.divisor<<s.bits))
	}
	unused := j.longs(ssa.Max, j.longs(ssa.Sub, 64, j.longs(ssa.Shl, digits, 3)), 0)
	j.addText(j.longs(ssa.Or, text, j.longs(ssa.Shl, 0x30303030_30303030, unused)), end)
	if groups > 1 {
		j.when(ssa.Gt, digits, j.long(8), func() { j.putDigits(quotient, j.longs(ssa.Sub, digits, 8), j.longs(ssa.Sub, end, 8), groups-1) })
	}
}

// addText adds eight Latin-1 characters, of which the first may be zeros, so that they end before an index.
func (j *joining) addText(text, end *ssa.Value) {
	if j.coder == 0 {
		j.addAt(class.Long, j.offset(end, -8), text)
		return
	}
	for i, half := range []*ssa.Value{j.longs(ssa.And, text, math.MaxUint32), j.longs(ssa.Ushr, text, 32)} {
		half = j.longs(ssa.And, j.longs(ssa.Or, half, j.longs(ssa.Shl, half, 16)), 0x0000ffff_0000ffff)
		j.addAt(class.Long, j.offset(end, 8*i-16), j.longs(ssa.And, j.longs(ssa.Or, half, j.longs(ssa.Shl, half, 8)), 0x00ff00ff_00ff00ff))
	}
}

func (j *joining) addAt(kind class.Kind, offset, bits *ssa.Value) {
	j.raw(ssa.RawStore, kind, j.array, offset, j.op(ssa.Or, bits.Kind, j.raw(ssa.RawLoad, kind, j.array, offset), bits))
}
