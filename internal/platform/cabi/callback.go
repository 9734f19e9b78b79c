//go:build linux || (windows && amd64)

package cabi

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/platform/code"
)

// A callback's address is that of a thunk: a few instructions that lead to one entry with a
// number. They are written a block at a time, before any runs, so no cache holds older code.
const (
	thunkBytes  = 32
	blockThunks = 2048
)

type block struct {
	pages    *code.Pages
	handlers [blockThunks]atomic.Pointer[func(*Frame)]
}

func (b *block) start() uint64 { return uint64(uintptr(unsafe.Pointer(&b.pages.Bytes()[0]))) }

var callbacks struct {
	blocks atomic.Pointer[[]*block]
	mu     sync.Mutex
	free   []uint32 // longest unused first, so that a late call seldom finds another function
}

//nolint:unused // the assembly reads it
var dispatcher = func(f *Frame) {
	f.Out, f.OutFloat = [2]uint64{}, [4]uint64{}
	handler := (*callbacks.blocks.Load())[f.Target/blockThunks].handlers[f.Target%blockThunks].Load()
	if handler == nil {
		Abort("Native code has called a function of Java's that was already freed.\n")
	}
	(*handler)(f)
}

// NewCallback returns the address of a C function that runs handler, on the caller's
// thread. The results are zero unless it sets them. It must not panic.
func NewCallback(handler func(*Frame)) (uint64, error) {
	callbacks.mu.Lock()
	defer callbacks.mu.Unlock()
	if len(callbacks.free) == 0 {
		if err := addBlock(); err != nil {
			return 0, err
		}
	}
	number := callbacks.free[0]
	callbacks.free = callbacks.free[1:]
	b := blocks()[number/blockThunks]
	b.handlers[number%blockThunks].Store(&handler)
	return b.start() + uint64(number%blockThunks)*thunkBytes, nil
}

// FreeCallback ends a callback, and reports whether the address was one.
func FreeCallback(address uint64) bool {
	callbacks.mu.Lock()
	defer callbacks.mu.Unlock()
	number, handler := callbackAt(address)
	if handler == nil || handler.Swap(nil) == nil {
		return false
	}
	callbacks.free = append(callbacks.free, number)
	return true
}

// MuteCallback makes a callback do nothing, for good, since C may still call it.
func MuteCallback(address uint64) {
	_, handler := callbackAt(address)
	handler.Store(new(func(*Frame) {}))
}

func callbackAt(address uint64) (number uint32, handler *atomic.Pointer[func(*Frame)]) {
	for n, b := range blocks() {
		if i := (address - b.start()) / thunkBytes; i < blockThunks {
			return uint32(n*blockThunks) + uint32(i), &b.handlers[i]
		}
	}
	return 0, nil
}

func blocks() []*block {
	if list := callbacks.blocks.Load(); list != nil {
		return *list
	}
	return nil
}

func addBlock() error {
	pages, err := code.Map(blockThunks * thunkBytes)
	if err != nil {
		return err
	}
	first := uint32(len(blocks()) * blockThunks)
	text := make([]byte, 0, blockThunks*thunkBytes)
	for i := range uint32(blockThunks) {
		one := thunk(uint64(callbackAddress), first+i)
		text = append(text, one[:]...)
	}
	if err := pages.Write(0, text); err != nil {
		return errors.Join(err, pages.Close())
	}
	callbacks.blocks.Store(new(append(slices.Clip(blocks()), &block{pages: pages})))
	for i := range uint32(blockThunks) {
		callbacks.free = append(callbacks.free, first+i)
	}
	return nil
}
