// Package offheap is a VM's malloc: mapped memory outside the Java heap, which
// Java knows by address.
//
// A small block is cut from a shared chunk, in one of four sizes to each doubling, and reused
// through a free list. A large one is a mapping of its own, so that freeing it
// gives the pages back; but the last few are kept, since a page costs far more to
// fault in than to fill. The word before a block holds its capacity.
package offheap

import (
	"errors"
	"math"
	"math/bits"
	"os"
	"slices"
	"sync"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/mem"
)

const (
	headerBytes  = 16 // also the alignment
	largestSmall = 1<<16 + headerBytes
	chunkBytes   = 1 << 20
	mostSpare    = 32 << 20 // in all the large blocks that are kept
)

type allocator struct {
	mu         sync.Mutex
	chunk      []byte          // what is left of the newest
	free       map[int][]int64 // by their size
	spare      []int64         // large blocks, the oldest first
	spareBytes int

	mappings sync.Map // the address of each chunk and large block → its region
}

// Unmap implements [vm.Unmapper].
func (a *allocator) Unmap() (err error) {
	for address := range a.mappings.Range {
		err = errors.Join(err, a.unmap(address.(int64)))
	}
	return err
}

func (a *allocator) unmap(address int64) error {
	region, ok := a.mappings.LoadAndDelete(address)
	if !ok {
		return os.ErrInvalid
	}
	return region.(*mem.Region).Close()
}

func (a *allocator) mapBytes(n int) ([]byte, bool) {
	region, err := mem.Allocate(uintptr(n))
	if err != nil {
		return nil, false
	}
	a.mappings.Store(native.Address(region.Base()), region)
	return unsafe.Slice((*byte)(region.Base()), n), true
}

func start(block []byte) int64 {
	*(*int)(unsafe.Pointer(&block[0])) = len(block)
	return native.Address(unsafe.Pointer(&block[headerBytes]))
}

func capacity(address int64) int { return *(*int)(native.Pointer(address - headerBytes)) }

// Allocate returns the address of n bytes, not zeroed, or 0 if there is no room.
func Allocate(machine *vm.VM, n int64) int64 {
	if n < 0 || n > math.MaxInt64-headerBytes {
		return 0
	}
	a, size := vm.State[allocator](machine), int(max(n, 1))+headerBytes
	if size > largestSmall {
		return a.allocateLarge(size)
	}
	size = smallSize(size - headerBytes)
	a.mu.Lock()
	defer a.mu.Unlock()
	if list := a.free[size]; len(list) > 0 {
		a.free[size] = list[:len(list)-1]
		return list[len(list)-1]
	}
	if len(a.chunk) < size {
		var ok bool
		if a.chunk, ok = a.mapBytes(chunkBytes); !ok {
			return 0
		}
	}
	block := a.chunk[:size]
	a.chunk = a.chunk[size:]
	return start(block)
}

// smallSize returns the size of a block for n bytes. The header comes on top, since most buffers are a power of two.
func smallSize(n int) int {
	step := max(1<<bits.Len(uint(n-1))/8, headerBytes)
	return (n+step-1)/step*step + headerBytes
}

func (a *allocator) allocateLarge(size int) int64 {
	if address := a.takeSpare(size); address != 0 {
		return address
	}
	block, ok := a.mapBytes(size)
	if !ok {
		a.trim(0)
		if block, ok = a.mapBytes(size); !ok {
			return 0
		}
	}
	return start(block)
}

// takeSpare returns the newest block that is at most a quarter too large, or 0.
func (a *allocator) takeSpare(size int) int64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	for i, address := range slices.Backward(a.spare) {
		if has := capacity(address); has >= size && has-size <= size/4 {
			a.spare, a.spareBytes = slices.Delete(a.spare, i, i+1), a.spareBytes-has
			return address
		}
	}
	return 0
}

// trim unmaps spare blocks until at most some bytes are left.
func (a *allocator) trim(most int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for ; a.spareBytes > most; a.spare = a.spare[1:] {
		a.spareBytes -= capacity(a.spare[0])
		_ = a.unmap(a.spare[0] - headerBytes) // fails only for an address that was never ours
	}
}

// Explained passes on the outcome of allocating n bytes, but makes a failure an error if the
// process has a limit to name. Otherwise the library has its own words.
func Explained(address, n int64) (int64, error) {
	if address == 0 {
		if limit := mem.Limit(); limit != "" {
			return 0, class.Errorf("OutOfMemoryError", "Unable to allocate %d bytes: %s", n, limit)
		}
	}
	return address, nil
}

// Free gives back a block that Allocate returned; 0 is ignored.
func Free(machine *vm.VM, address int64) {
	if address == 0 {
		return
	}
	a, size := vm.State[allocator](machine), capacity(address)
	if size > mostSpare {
		_ = a.unmap(address - headerBytes) // fails only for an address that was never ours
		return
	} else if size > largestSmall {
		a.mu.Lock()
		a.spare, a.spareBytes = append(a.spare, address), a.spareBytes+size
		a.mu.Unlock()
		a.trim(mostSpare)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.free == nil {
		a.free = map[int][]int64{}
	}
	a.free[size] = append(a.free[size], address)
}

// Reallocate moves a block's contents to one of n bytes. If there is no room
// it returns 0, and the old block stays.
func Reallocate(machine *vm.VM, address, n int64) int64 {
	moved := Allocate(machine, n)
	if moved != 0 && address != 0 {
		copy(native.Bytes(moved, int(n)), native.Bytes(address, capacity(address)-headerBytes))
		Free(machine, address)
	}
	return moved
}

// NewDirectBuffer returns a ByteBuffer over mapped memory, which it does not own.
func NewDirectBuffer(t *native.Thread, memory []byte) (native.Handle, error) {
	return NewDirectBufferAt(t, native.Address(unsafe.Pointer(unsafe.SliceData(memory))), int64(len(memory)))
}

// NewDirectBufferAt is the same for memory that is known by its address.
func NewDirectBufferAt(t *native.Thread, address, capacity int64) (native.Handle, error) {
	const name = "java/nio/DirectByteBuffer"
	c, err := t.Loading.BootClass(name)
	if err != nil {
		return native.Null, err
	}
	descriptor := "(JI)V"
	if c.DeclaredMethod("<init>", descriptor) == nil {
		descriptor = "(JJ)V"
	}
	return t.Construct(name, descriptor, vm.Long(address), vm.Long(capacity))
}
