//go:build linux || (windows && amd64)

package jni

import (
	"math"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

func (e *env) string(word uint64) vm.Handle { return e.instance(word, "string", "java/lang/String") }

func (e *env) length(s vm.Handle) (n int) {
	e.t.WithLeaf(func(l vm.Leaf) {
		value, wide := l.StringBytes(l.Ref(s))
		if n = len(value); wide {
			n /= 2
		}
	})
	return n
}

// copyChars fills chars from a place in a String.
func (e *env) copyChars(chars []uint16, s vm.Handle, start int) {
	e.t.WithLeaf(func(l vm.Leaf) {
		value, wide := l.StringBytes(l.Ref(s))
		if wide {
			copy(chars, unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(value))), len(value)/2)[start:])
			return
		}
		for i := range chars {
			chars[i] = uint16(value[start+i])
		}
	})
}

// newText returns a copy in C's memory, with a zero after it.
func newText(text []byte) (uint64, error) {
	address, err := allocate(len(text) + 1)
	if err == nil {
		writeText(address, text)
	}
	return address, err
}

func writeText(address uint64, text []byte) {
	out := cabi.Slice[byte](address, len(text)+1)
	out[copy(out, text)] = 0
}

// tellCopy answers the question that C may ask with a pointer.
func tellCopy(address uint64, isCopy bool) {
	if address != 0 {
		*cabi.At[bool](address) = isCopy
	}
}

func newString(e *env, f *cabi.Frame) (uint64, error) {
	n := int(int32(f.Int[2]))
	if n < 0 {
		return 0, class.Errorf("NegativeArraySizeException", "%d", n)
	}
	return e.made(e.t.NewStringOfChars(cabi.Slice[uint16](f.Int[1], n)))
}

func newStringUTF(e *env, f *cabi.Frame) (uint64, error) {
	if f.Int[1] == 0 {
		return 0, nil
	}
	return e.made(e.t.NewString(cabi.String(f.Int[1])))
}

func getStringLength(e *env, f *cabi.Frame) (uint64, error) {
	return uint64(e.length(e.string(f.Int[1]))), nil
}

func getStringUTFLengthAsLong(e *env, f *cabi.Frame) (uint64, error) {
	return uint64(len(e.t.Symbol(e.string(f.Int[1])))), nil
}

func getStringUTFLength(e *env, f *cabi.Frame) (uint64, error) {
	n, err := getStringUTFLengthAsLong(e, f)
	return min(n, math.MaxInt32-1), err
}

func getStringChars(e *env, f *cabi.Frame) (uint64, error) {
	s := e.string(f.Int[1])
	n := e.length(s)
	address, err := allocate(2*n + 2)
	if err == nil {
		chars := cabi.Slice[uint16](address, n+1)
		e.copyChars(chars[:n], s, 0)
		chars[n] = 0
		tellCopy(f.Int[2], true)
	}
	return address, err
}

func getStringUTFChars(e *env, f *cabi.Frame) (uint64, error) {
	tellCopy(f.Int[2], true)
	return newText([]byte(e.t.Symbol(e.string(f.Int[1]))))
}

func releaseText(_ *env, f *cabi.Frame) (uint64, error) {
	cabi.Free(f.Int[2])
	return 0, nil
}

func (e *env) stringRegion(f *cabi.Frame) (s vm.Handle, start, n int, _ error) {
	s, start, n = e.string(f.Int[1]), int(int32(f.Int[2])), int(int32(f.Int[3]))
	if start < 0 || n < 0 || start+n > e.length(s) {
		return s, 0, 0, class.Errorf("StringIndexOutOfBoundsException", "")
	}
	return s, start, n, nil
}

func getStringRegion(e *env, f *cabi.Frame) (uint64, error) {
	s, start, n, err := e.stringRegion(f)
	e.copyChars(cabi.Slice[uint16](f.Int[4], n), s, start)
	return 0, err
}

func getStringUTFRegion(e *env, f *cabi.Frame) (uint64, error) {
	s, start, n, err := e.stringRegion(f)
	if err == nil && (n > 0 || f.Int[4] != 0) {
		chars := make([]uint16, n)
		e.copyChars(chars, s, start)
		writeText(f.Int[4], []byte(classfile.EncodeUTF16(chars)))
	}
	return 0, err
}
