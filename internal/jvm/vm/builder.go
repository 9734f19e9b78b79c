package vm

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// PieceText returns a piece of a concatenation as Latin-1 or UTF-16: a String's bytes in place,
// or else those of null, an integer, a char or a boolean, appended to a buffer.
func (l Leaf) PieceText(k class.Kind, v Value, buffer []byte) (text []byte, wide bool) {
	switch {
	case k == class.Reference && object.Ref(v) != object.Null:
		return l.StringBytes(object.Ref(v))
	case k == class.Reference:
		return append(buffer, "null"...), false
	case k == class.Boolean:
		return strconv.AppendBool(buffer, v.Int() != 0), false
	case k == class.Char && uint16(v) > math.MaxUint8:
		return binary.NativeEndian.AppendUint16(buffer, uint16(v)), true
	case k == class.Char:
		return append(buffer, byte(v)), false
	}
	return strconv.AppendInt(buffer, v.Narrow(k).Long(), 10), false
}

// AppendPiece adds the characters of [Leaf.PieceText] to others.
func (l Leaf) AppendPiece(chars []uint16, k class.Kind, v Value) []uint16 {
	bytes, wide := l.PieceText(k, v, nil)
	return append(chars, text{bytes, wide}.chars()...)
}

// FillBuilder gives a StringBuilder, on which no constructor has run, its content.
func (t *Thread) FillBuilder(builder Handle, chars []uint16) error {
	x := textOfChars(chars, !t.vm.config.Classes.NoCompactStrings)
	value, err := NewPrimitives(t, class.Byte, x.bytes)
	if err == nil {
		t.SetField(builder, library.BuilderValue, value.Value())
		t.SetField(builder, library.BuilderCoder, Bool(x.wide))
		t.SetField(builder, library.WrittenCount, Int(len(chars)))
	}
	return err
}
