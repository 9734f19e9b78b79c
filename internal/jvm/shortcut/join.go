package shortcut

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A joiner concatenates constants, strings, integers, chars and booleans. It
// measures them first, so it allocates only the String and its array.
type joiner struct {
	pieces       shape
	bytes, class *class.Class
	value, coder *class.Field
	mayShare     bool // the result has the array of one piece if the other is empty
	alwaysWide   bool // strings are not compact
}

func newJoiner(machine *vm.VM, pieces, written shape) *joiner {
	c := machine.Classes.Boot.Find(stringClass)
	return &joiner{
		pieces, machine.Primitive(class.Byte), c, c.LibraryField(library.StringValue), c.LibraryField(library.StringCoder),
		written.isPair(), machine.ClassConfig().NoCompactStrings,
	}
}

// A cursor yields the text of each piece. It is good between safepoints.
type cursor struct {
	l        vm.Leaf
	operands []vm.Value // raw, and after them the constants
	taken    int        // of the constants
	digits   [len("-9223372036854775808")]byte
}

// next returns Latin-1 or UTF-16 bytes, and the String that holds them if there is one.
func (c *cursor) next(piece class.Kind) (text []byte, wide bool, holder object.Ref) {
	v := c.operands[0]
	if piece == constantPiece {
		v = vm.Value(c.l.Load(object.Ref(c.operands[len(c.operands)-1]), vm.ElementOffset(class.Reference, c.taken)))
		c.taken++
	} else {
		c.operands = c.operands[1:]
	}
	if piece == constantPiece || piece == stringPiece {
		piece, holder = class.Reference, object.Ref(v)
	}
	text, wide = c.l.PieceText(piece, v, c.digits[:0])
	return text, wide, holder
}

// tryJoin declines unless the thread's buffer has room for both objects.
func (j *joiner) tryJoin(l vm.Leaf, args []vm.Value) (vm.Value, error) {
	size, wide, array := j.measure(l, args)
	if !l.HasRoom(object.Align(vm.ElementOffset(class.Byte, size)) + j.class.Size) {
		return 0, vm.ErrDeclined
	}
	if array == object.Null {
		array = l.TryNew(j.bytes.Array(), int32(size))
		j.fill(l, args, vm.Elements[byte](l, array), wide)
	}
	result := l.TryNew(j.class, 0)
	l.Store(result, j.value.Offset, array)
	l.Set(result, j.coder, vm.Bool(wide))
	return vm.Value(result), nil
}

func (j *joiner) join(t *vm.Thread, args []vm.Value) (vm.Value, error) {
	var size int
	var wide bool
	var array vm.Handle
	t.WithLeaf(func(l vm.Leaf) {
		var shared object.Ref
		size, wide, shared = j.measure(l, j.raw(l, args))
		array = l.Handle(shared)
	})
	if size > math.MaxInt32 {
		return 0, class.Errorf("OutOfMemoryError", "Overflow: String length out of range")
	}
	var err error
	if array == vm.Null {
		if array, err = t.NewArray(j.bytes, size); err != nil {
			return 0, err
		}
		t.WithLeaf(func(l vm.Leaf) { j.fill(l, j.raw(l, args), vm.Elements[byte](l, l.Ref(array)), wide) })
	}
	result, err := t.New(j.class)
	if err == nil {
		t.Set(result, j.value, array.Value())
		t.Set(result, j.coder, vm.Bool(wide))
	}
	return result.Value(), err
}

// raw returns the arguments without their handles.
func (j *joiner) raw(l vm.Leaf, args []vm.Value) []vm.Value {
	raw, operands := slices.Clone(args), strings.ReplaceAll(string(j.pieces), string(constantPiece), "")
	for i, v := range raw {
		if i == len(operands) || class.Kind(operands[i]) == stringPiece {
			raw[i] = vm.Value(l.Ref(v.Handle()))
		}
	}
	return raw
}

// measure returns the result's size in bytes, and an array that already holds it, or Null.
func (j *joiner) measure(l vm.Leaf, args []vm.Value) (size int, wide bool, shared object.Ref) {
	c := cursor{l: l, operands: args}
	wide = j.alwaysWide
	var whole object.Ref // the String that holds all the text so far
	for i := range len(j.pieces) {
		text, pieceWide, holder := c.next(class.Kind(j.pieces[i]))
		if size == 0 {
			whole = holder
		} else if len(text) > 0 {
			whole = object.Null
		}
		size += len(text) >> vm.Bool(pieceWide)
		wide = wide || pieceWide
	}
	if j.mayShare && whole != object.Null {
		shared = l.Load(whole, j.value.Offset)
	}
	return size << vm.Bool(wide), wide, shared
}

func (j *joiner) fill(l vm.Leaf, args []vm.Value, out []byte, wide bool) {
	c := cursor{l: l, operands: args}
	for i := range len(j.pieces) {
		text, pieceWide, _ := c.next(class.Kind(j.pieces[i]))
		if pieceWide == wide {
			out = out[copy(out, text):]
			continue
		}
		for _, b := range text {
			binary.NativeEndian.PutUint16(out, uint16(b))
			out = out[2:]
		}
	}
}
