package vm

import (
	"bytes"
	"hash/crc32"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

// A text is the content of a String: Latin-1 whenever it fits and strings are
// compact, or else UTF-16 in the machine's byte order. String.equals relies on that choice.
type text struct {
	bytes []byte
	wide  bool
}

func isASCII[T string | []byte](s T) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf || s[i] == 0 {
			return false
		}
	}
	return true
}

func (vm *VM) textOf(s string) text {
	compact := !vm.config.Classes.NoCompactStrings
	switch {
	case compact && isASCII(s):
		return text{bytes: unsafe.Slice(unsafe.StringData(s), len(s))}
	case utf8.ValidString(s):
		return textOfChars(utf16.Encode([]rune(s)), compact)
	}
	return textOfChars(classfile.DecodeUTF16(s), compact)
}

func textOfChars(chars []uint16, compact bool) text {
	if !compact || len(chars) > 0 && slices.Max(chars) > 0xff {
		return text{unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(chars))), 2*len(chars)), true}
	}
	latin := make([]byte, len(chars))
	for i, c := range chars {
		latin[i] = byte(c)
	}
	return text{bytes: latin}
}

func (x text) chars() []uint16 {
	if x.wide {
		return slices.Clone(unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(x.bytes))), len(x.bytes)/2))
	}
	chars := make([]uint16, len(x.bytes))
	for i, b := range x.bytes {
		chars[i] = uint16(b)
	}
	return chars
}

func (x text) hash() uint32 { return crc32.ChecksumIEEE(x.bytes) }

// StringBytes returns a String's bytes in place, and whether they are UTF-16.
func (l Leaf) StringBytes(s object.Ref) (value []byte, wide bool) {
	k := &l.t.vm.known
	return Elements[byte](l, l.Load(s, k.stringValue.Offset)), *(*byte)(l.Addr(s, k.stringCoder.Offset)) != 0
}

func (t *Thread) text(s object.Ref) text {
	value, wide := t.leaf().StringBytes(s)
	return text{value, wide}
}

func (t *Thread) newString(x text) (Handle, error) {
	k := &t.vm.known
	s, err := t.allocate(k.string, 0)
	if err != nil {
		return Null, err
	}
	defer t.Release(t.Mark())
	value, err := NewPrimitives(t, class.Byte, x.bytes)
	if err != nil {
		return Null, err
	}
	t.Set(s, k.stringValue, value.Value())
	t.Set(s, k.stringCoder, Bool(x.wide))
	return s, nil
}

// NewString makes a String from UTF-8, standard or as class files write it.
func (t *Thread) NewString(s string) (Handle, error) { return t.newString(t.vm.textOf(s)) }

// NewStrings makes a String[].
func (t *Thread) NewStrings(list []string) (Handle, error) {
	return t.BuildArray(t.vm.known.string, len(list), func(i int) (Handle, error) { return t.NewString(list[i]) })
}

// GoString returns a String in UTF-8, or "" for null.
func (t *Thread) GoString(s Handle) string {
	return t.decode(s, func(chars []uint16) string { return string(utf16.Decode(chars)) })
}

// Symbol returns a String as class files write it, or "" for null. Use it for
// the names of classes and members.
func (t *Thread) Symbol(s Handle) string { return t.decode(s, classfile.EncodeUTF16) }

func (t *Thread) decode(s Handle, encode func([]uint16) string) string {
	if s == Null {
		return ""
	}
	x := t.text(t.ref(s))
	if !x.wide && isASCII(x.bytes) {
		return string(x.bytes)
	}
	return encode(x.chars())
}

func (t *Thread) matches(x text) func(object.Ref) bool {
	return func(r object.Ref) bool {
		y := t.text(r)
		return x.wide == y.wide && bytes.Equal(x.bytes, y.bytes)
	}
}

// Intern returns the one String in the string table with this content.
func (t *Thread) Intern(s string) (Handle, error) {
	x := t.vm.textOf(s)
	if r := t.vm.strings.Find(x.hash(), t.matches(x)); r != object.Null {
		return t.handle(r), nil
	}
	fresh, err := t.newString(x)
	if err != nil {
		return Null, err
	}
	return t.InternString(fresh), nil
}

// InternString is String.intern.
func (t *Thread) InternString(s Handle) Handle {
	x := t.text(t.ref(s))
	return t.handle(t.vm.strings.Intern(x.hash(), t.ref(s), t.matches(x)))
}

// chooseCoding overwrites what String's initialiser has set, before any of its methods runs.
func (t *Thread) chooseCoding() error {
	c, err := t.Loading.InitializedClass("java/lang/String")
	if err == nil {
		t.Set(Null, c.LibraryField(library.CompactStrings), Bool(!t.vm.config.Classes.NoCompactStrings))
	}
	return err
}
