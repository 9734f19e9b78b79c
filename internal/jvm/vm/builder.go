package vm

import (
	"strconv"
	"unicode/utf16"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// AppendPiece adds to some characters what a StringBuilder would for a string, an integer, a char or a boolean.
func (t *Thread) AppendPiece(chars []uint16, k class.Kind, v Value) []uint16 {
	ascii := strconv.FormatInt(v.Long(), 10)
	switch {
	case k == class.Char:
		return append(chars, uint16(v))
	case k == class.Boolean:
		ascii = strconv.FormatBool(v.Bool())
	case k == class.Reference && v.Handle() != Null:
		return append(chars, t.text(t.ref(v.Handle())).chars()...)
	case k == class.Reference:
		ascii = "null"
	}
	return append(chars, utf16.Encode([]rune(ascii))...)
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
