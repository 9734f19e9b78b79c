//go:build amd64 || arm64

package fault

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/platform/code"
)

// vanished returns a byte of a mapped file that has been cut short.
func vanished(t *testing.T) *byte {
	file, err := os.Create(filepath.Join(t.TempDir(), "empty"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	memory, err := unix.Mmap(int(file.Fd()), 0, 1, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	return &memory[0]
}

func panics(read func()) (did bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { did = recover() != nil }()
	read()
	return false
}

func TestOnlyFaultsOfTheCodeAreCaught(t *testing.T) {
	pages, err := code.Map(1 << 16)
	if err != nil {
		t.Fatal(err)
	}
	defer pages.Close()
	// nop; movzx eax, byte [rax]; ret. And the landing: pop rax; ret.
	faulting, landing, instructions := uintptr(1), uintptr(5), "\x90\x0f\xb6\x00\xc3\x58\xc3"
	if runtime.GOARCH == "arm64" { // mov x1, x30; ldrb w0, [x0]; ret. And the landing: mov x0, x30; ret x1.
		faulting, landing, instructions = 4, 12, "\xe1\x03\x1e\xaa\x00\x00\x40\x39\xc0\x03\x5f\xd6\xe0\x03\x1e\xaa\x20\x00\x5f\xd6"
	}
	if err := pages.Write(0, []byte(instructions)); err != nil {
		t.Fatal(err)
	}
	start, gone, there := uintptr(unsafe.Pointer(&pages.Bytes()[0])), vanished(t), byte(42)
	closure := &start
	read := *(*func(*byte) uintptr)(unsafe.Pointer(&closure))

	other, release := Catch(make([]byte, 1), 0), Catch(pages.Bytes(), start+landing)
	defer other()
	if got := read(&there); got != 42 {
		t.Errorf("an ordinary read gives %d", got)
	}
	if got := read(gone); got != start+faulting {
		t.Errorf("the landing was called from %#x, want %#x", got, start+faulting)
	}
	if !panics(func() { there = *gone }) {
		t.Error("a fault of Go's own did not reach its handler")
	}
	if release(); !panics(func() { read(gone) }) {
		t.Error("a fault was caught after the release")
	}
}
