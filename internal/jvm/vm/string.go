package vm

import (
	"bytes"
	"hash/maphash"
	"slices"
	"sync"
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

// textSeed differs from run to run, which changes only the chains of the string table.
var textSeed = maphash.MakeSeed()

func (x text) hash() uint32 { return uint32(maphash.Bytes(textSeed, x.bytes)) }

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
	if r := t.leaf().Interned(s); r != object.Null {
		return t.handle(r), nil
	}
	fresh, err := t.NewString(s)
	if err != nil {
		return Null, err
	}
	return t.handle(t.leaf().Intern(t.ref(fresh))), nil
}

// Intern is String.intern.
func (l Leaf) Intern(s object.Ref) object.Ref {
	x := l.t.text(s)
	return l.t.vm.strings.Intern(x.hash(), s, l.t.matches(x))
}

// Interned returns the String in the string table with this content, or Null.
func (l Leaf) Interned(s string) object.Ref {
	x := l.t.vm.textOf(s)
	return l.t.vm.strings.Find(x.hash(), l.t.matches(x))
}

// A Concatenation describes a native that joins strings, so that the compiler can do its work.
// The arguments are the operands, and then a String[] of the constants, which never changes.
type Concatenation struct {
	Pieces   string // a letter for each: one of those below, or the kind of an int, long, char or boolean
	MayShare bool   // the result has the array of one piece if the other is empty
}

// The pieces that are strings.
const (
	ConstantPiece class.Kind = 'c'
	StringPiece   class.Kind = 's'
)

type concatenations struct{ sync.Map }

// DeclareConcatenation describes a native of a hidden class of the boot loader.
func (vm *VM) DeclareConcatenation(m *class.Method, c Concatenation) {
	State[concatenations](vm).Store(m, c)
}

// ConcatenationOf returns what has been declared of a method, if anything.
func (vm *VM) ConcatenationOf(m *class.Method) (c Concatenation, ok bool) {
	if m.Class.Hidden && m.Flags.Has(classfile.Native) {
		declared, _ := State[concatenations](vm).Load(m)
		c, ok = declared.(Concatenation)
	}
	return c, ok
}

// chooseCoding overwrites what String's initialiser has set, before any of its methods runs.
func (t *Thread) chooseCoding() error {
	c, err := t.Loading.InitializedClass("java/lang/String")
	if err == nil {
		t.Set(Null, c.LibraryField(library.CompactStrings), Bool(!t.vm.config.Classes.NoCompactStrings))
	}
	return err
}
