package cabi

import (
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

func TestAProvidedFunctionGetsItsArguments(t *testing.T) {
	var got []uint64
	address, err := NewCallback(func(f *Frame) {
		list := f.After(1)
		got = append(got, f.Int[0], f.Int[5], f.FirstFloat(2))
		for range 6 {
			got = append(got, list.Int())
		}
		f.Out[0], f.OutFloat[0] = 8, 9
	})
	if err == nil {
		err = Provide("tenure-test.dll", "", map[string]uint64{"first": 0, "second": address})
	}
	if err != nil {
		t.Fatal(err)
	}
	rest := &[3]uint64{5, 6, 7}
	var pinner runtime.Pinner
	pinner.Pin(rest)
	defer pinner.Unpin()
	f := &Frame{Target: Find(Loaded("tenure-test.dll"), "second"), Int: [9]uint64{1, 2, 3, 4}, Float: [8]uint64{2: 30}, Stack: uint64(uintptr(unsafe.Pointer(rest))), Words: 3}
	f.Call()
	if got, want := append(got, f.Out[0], f.OutFloat[0]), []uint64{1, 6, 30, 2, 3, 4, 5, 6, 7, 8, 9}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if path, function := Locate(f.Target); filepath.Base(path) != "tenure-test.dll" || function != "second+0x0" {
		t.Errorf("it is located at %s of %s", function, path)
	}
}

func TestACallKeepsTheLastError(t *testing.T) {
	f := &Frame{Target: Find(Loaded("kernel32.dll"), "CloseHandle")}
	if f.Call(); windows.Errno(f.Failure) != windows.ERROR_INVALID_HANDLE {
		t.Errorf("closing no handle fails with %d", f.Failure)
	}
}
