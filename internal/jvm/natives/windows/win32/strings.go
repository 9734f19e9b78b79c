//go:build windows

package win32

import (
	"maps"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Windows' names are UTF-16 that may have lone surrogates, as Java's strings are. As Go strings
// they are WTF-8, which package syscall converts both ways and [native.Thread.NewString] reads.

// Chars returns all of a String's characters, and none for null.
func Chars(t *native.Thread, s native.Handle) []uint16 { return classfile.DecodeUTF16(t.Symbol(s)) }

// Name returns a String up to its first zero.
func Name(t *native.Thread, s native.Handle) (string, error) {
	if s == native.Null {
		return "", vm.NullPointer()
	}
	return syscall.UTF16ToString(Chars(t, s)), nil
}

// Wide returns a name as the system takes it. The name must have no zero.
func Wide(name string) *uint16 {
	wide, err := syscall.UTF16PtrFromString(name)
	if err != nil {
		return new(uint16) // which names nothing
	}
	return wide
}

// NewString makes a String of all these characters, zeros included.
func NewString(t *native.Thread, chars []uint16) (native.Handle, error) {
	return t.NewString(classfile.EncodeUTF16(chars))
}

// Pointer returns the wide string at an address.
func Pointer(address int64) *uint16 { return (*uint16)(native.Pointer(address)) }

// NameAt returns the wide string at an address, up to a zero.
func NameAt(address int64) string {
	n := 0
	for address != 0 && *Pointer(address + 2*int64(n)) != 0 {
		n++
	}
	return syscall.UTF16ToString(unsafe.Slice(Pointer(address), n))
}

// Fill calls one of the functions that return the length which they wrote, or else the room
// which they need.
func Fill(call func(buffer *uint16, size uint32) (uint32, error)) (string, error) {
	for buffer := make([]uint16, syscall.MAX_PATH); ; {
		n, err := call(&buffer[0], uint32(len(buffer)))
		if err != nil {
			return "", err
		} else if int(n) < len(buffer) {
			return syscall.UTF16ToString(buffer[:n]), nil
		}
		buffer = make([]uint16, n+1)
	}
}

// SetTexts sets String fields, in an order that is the same in every run.
func SetTexts(t *native.Thread, object native.Handle, texts map[*library.Field]string) error {
	for _, field := range slices.SortedFunc(maps.Keys(texts), func(a, b *library.Field) int { return strings.Compare(a.Name, b.Name) }) {
		s, err := t.NewString(texts[field])
		if err != nil {
			return err
		}
		t.SetField(object, field, s.Value())
	}
	return nil
}
