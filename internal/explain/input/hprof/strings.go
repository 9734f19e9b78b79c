package hprof

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
)

const (
	longestText  = 4096 // in bytes; the rest is not read
	longestQuote = 60
)

// fetch reads the content of some strings from the file, into texts. It passes over what is none.
func (d *dump) fetch(strings []object.Ref) error {
	users := map[object.Ref][]object.Ref{} // by array
	var arrays []object.Ref
	for _, r := range strings {
		if array := d.arrayOf(r); array != object.Null {
			if users[array] = append(users[array], r); len(users[array]) == 1 {
				arrays = append(arrays, array)
			}
		}
	}
	if slices.Sort(arrays); arrays == nil { // which is the file's order
		return nil
	}
	pieces := make([]Piece, len(arrays))
	for i, array := range arrays {
		bytes := int64(d.heap.Length(array)) * int64(d.kinds[d.heap.TypeOf(array)].element.size())
		pieces[i] = Piece{int64(*d.heap.Mark(array) % blankBit), int(min(bytes, longestText))}
	}
	err := d.source.Pieces(pieces, func(i int, content []byte) {
		for _, r := range users[arrays[i]] {
			d.texts[r] = d.decode(r, arrays[i], content)
		}
	})
	if err != nil {
		return fmt.Errorf("the dump could not be read a second time: %w", err)
	}
	return nil
}

// arrayOf returns the array of a string, or Null. Early updates of JDK 8 name a thread with the array itself.
func (d *dump) arrayOf(r object.Ref) object.Ref {
	if r = cmp.Or(d.survey.Field(r, library.StringValue), r); r != object.Null && *d.heap.Mark(r)%blankBit != 0 {
		if name := d.kinds[d.heap.TypeOf(r)].Name; name == "[B" || name == "[C" {
			return r
		}
	}
	return object.Null
}

func (d *dump) decode(r, array object.Ref, content []byte) string {
	var order binary.ByteOrder
	switch coder := d.survey.ClassOf(r).Primitive(library.StringCoder); {
	case d.kinds[d.heap.TypeOf(array)].Name == "[C":
		order = binary.BigEndian
	case d.survey.Number(r, coder) == 0:
	case d.static("java/lang/StringUTF16", "HI_BYTE_SHIFT") == 8:
		order = binary.BigEndian
	default:
		order = binary.LittleEndian
	}
	var units []uint16
	for ; order == nil && len(content) > 0; content = content[1:] {
		units = append(units, uint16(content[0]))
	}
	for ; len(content) > 1; content = content[2:] {
		units = append(units, order.Uint16(content))
	}
	return string(utf16.Decode(units))
}

// quote returns the start of a string, or "" for anything else.
func (d *dump) quote(r object.Ref) string {
	if d.survey.Field(r, library.StringValue) == object.Null || d.fetch([]object.Ref{r}) != nil {
		return ""
	}
	text := []rune(d.texts[r])
	if len(text) > longestQuote {
		text = append(text[:longestQuote], '…')
	}
	return strconv.QuoteToGraphic(string(text))
}
