package misc

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/offheap"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/order"
)

const unsafeClass = "jdk/internal/misc/Unsafe"

// at returns the memory that Unsafe means: part of an object or, with no
// object, an absolute address.
func at(l native.Leaf, base object.Ref, offset int64) unsafe.Pointer {
	if base == object.Null {
		return native.Pointer(offset)
	}
	return l.Addr(base, uintptr(offset))
}

// accessors binds the plain and volatile getters and setters of one type.
// Aligned loads and stores are atomic.
func accessors[T native.Raw](name, descriptor string) []native.Method {
	return accessorsWith(name, descriptor, func(l native.Leaf, _, base object.Ref, offset int64) T { return *(*T)(at(l, base, offset)) })
}

// getBoolean takes any byte but zero for true.
func getBoolean(l native.Leaf, _, base object.Ref, offset int64) bool {
	return *(*byte)(at(l, base, offset)) != 0
}

func accessorsWith[T native.Raw](name, descriptor string, get func(native.Leaf, object.Ref, object.Ref, int64) T) []native.Method {
	getter, setter := "(Ljava/lang/Object;J)"+descriptor, "(Ljava/lang/Object;J"+descriptor+")V"
	return []native.Method{
		native.Leaf3("get"+name+getter, get),
		native.Leaf3("get"+name+"Volatile"+getter, acquiring(get)),
		native.LeafProc4("put"+name+setter, func(l native.Leaf, _, base object.Ref, offset int64, v T) { *(*T)(at(l, base, offset)) = v }),
		native.LeafProc4("put"+name+"Volatile"+setter, func(l native.Leaf, _, base object.Ref, offset int64, v T) {
			order.Keep()
			*(*T)(at(l, base, offset)) = v
			order.Fence()
		}),
	}
}

// acquiring makes a getter volatile.
func acquiring[T native.Raw](get func(native.Leaf, object.Ref, object.Ref, int64) T) func(native.Leaf, object.Ref, object.Ref, int64) T {
	return func(l native.Leaf, this, base object.Ref, offset int64) T {
		order.Keep() // after an atomic store, which on arm64 only an atomic load waits for
		v := get(l, this, base, offset)
		order.Keep()
		return v
	}
}

func getReference(l native.Leaf, _, base object.Ref, offset int64) object.Ref {
	if uintptr(offset) == l.VM().Offsets().Referent { // base may be a reference object
		return l.LoadWeak(base, uintptr(offset))
	}
	return l.Load(base, uintptr(offset))
}

// exchangers binds compare-and-set for one type, given compare-and-exchange.
func exchangers[T int32 | int64 | object.Ref](name, descriptor string, exchange func(l native.Leaf, _, base object.Ref, offset int64, old, v T) T) []native.Method {
	params := "(Ljava/lang/Object;J" + descriptor + descriptor + ")"
	return []native.Method{
		native.Leaf5("compareAndExchange"+name+params+descriptor, exchange),
		native.Leaf5("compareAndSet"+name+params+"Z", func(l native.Leaf, this, base object.Ref, offset int64, old, v T) bool {
			return exchange(l, this, base, offset, old, v) == old
		}),
	}
}

func exchangeWith[T int32 | int64](load func(*T) T, swap func(*T, T, T) bool) func(native.Leaf, object.Ref, object.Ref, int64, T, T) T {
	return func(l native.Leaf, _, base object.Ref, offset int64, old, v T) T {
		for p := (*T)(at(l, base, offset)); !swap(p, old, v); {
			if seen := load(p); seen != old {
				return seen
			}
		}
		return old
	}
}

var unsafeAccess = native.Class(unsafeClass,
	native.LeafProc4("putReference(Ljava/lang/Object;JLjava/lang/Object;)V", func(l native.Leaf, _, base object.Ref, offset int64, v object.Ref) {
		l.Store(base, uintptr(offset), v)
	}),
	native.LeafProc4("putReferenceVolatile(Ljava/lang/Object;JLjava/lang/Object;)V", func(l native.Leaf, _, base object.Ref, offset int64, v object.Ref) {
		l.Swap(base, uintptr(offset), v)
	}),
	native.Leaf3("getReference(Ljava/lang/Object;J)Ljava/lang/Object;", getReference),
	native.Leaf3("getReferenceVolatile(Ljava/lang/Object;J)Ljava/lang/Object;", acquiring(getReference)),
).With(
	native.LeafProc1("fullFence()V", func(native.Leaf, object.Ref) { order.Fence() }).Also("loadFence()V", "storeFence()V"),
	accessorsWith("Boolean", "Z", getBoolean), accessors[int8]("Byte", "B"), accessors[uint16]("Char", "C"), accessors[int16]("Short", "S"),
	accessors[int32]("Int", "I"), accessors[int64]("Long", "J"), accessors[float32]("Float", "F"), accessors[float64]("Double", "D"),
	exchangers("Int", "I", exchangeWith(atomic.LoadInt32, atomic.CompareAndSwapInt32)),
	exchangers("Long", "J", exchangeWith(atomic.LoadInt64, atomic.CompareAndSwapInt64)),
	exchangers("Reference", "Ljava/lang/Object;", func(l native.Leaf, _, base object.Ref, offset int64, old, v object.Ref) object.Ref {
		return l.CompareAndSwap(base, uintptr(offset), old, v)
	}),
)

func bytesAt(l native.Leaf, base object.Ref, offset, n int64) []byte {
	return unsafe.Slice((*byte)(at(l, base, offset)), n)
}

func showAllocated(t *native.Thread, address int64, bytes uint64) {
	if o := t.VM().Hooks().Observer; o != nil && address != 0 && bytes > 0 {
		o.AllocatedOutside(t, address, bytes)
	}
}

// showFreeing must come while no other thread can be given the address.
func showFreeing(machine *vm.VM, address int64) (bytes uint64) {
	if o := machine.Hooks().Observer; o != nil {
		return o.FreeingOutside(address)
	}
	return 0
}

var unsafeMemory = native.Class(unsafeClass,
	native.TryLeaf2("allocateMemory0(J)J", func(l native.Leaf, _ object.Ref, n int64) (int64, error) {
		if l.VM().Hooks().Observer != nil {
			return 0, vm.ErrDeclined
		}
		return offheap.Explained(offheap.Allocate(l.VM(), n), n)
	}).Or(native.Func2("", func(t *native.Thread, _ native.Handle, n int64) (int64, error) {
		address := offheap.Allocate(t.VM(), n)
		showAllocated(t, address, uint64(n))
		return offheap.Explained(address, n)
	})),
	native.Func3("reallocateMemory0(JJ)J", func(t *native.Thread, _ native.Handle, address, n int64) (int64, error) {
		had := showFreeing(t.VM(), address)
		moved := offheap.Reallocate(t.VM(), address, n)
		if moved == 0 {
			showAllocated(t, address, had) // the old block stays
		}
		showAllocated(t, moved, uint64(n))
		return offheap.Explained(moved, n)
	}),
	native.LeafProc2("freeMemory0(J)V", func(l native.Leaf, _ object.Ref, address int64) {
		showFreeing(l.VM(), address)
		offheap.Free(l.VM(), address)
	}),
	native.LeafProc5("setMemory0(Ljava/lang/Object;JJB)V", func(l native.Leaf, _, base object.Ref, offset, n int64, v int8) {
		memory := bytesAt(l, base, offset, n)
		for done := copy(memory, []byte{byte(v)}); done < len(memory); {
			done += copy(memory[done:], memory[:done])
		}
	}),
	native.LeafProc6("copyMemory0(Ljava/lang/Object;JLjava/lang/Object;JJ)V", func(l native.Leaf, _, src object.Ref, from int64, dst object.Ref, to, n int64) {
		copy(bytesAt(l, dst, to, n), bytesAt(l, src, from, n))
	}),
	native.LeafProc7("copySwapMemory0(Ljava/lang/Object;JLjava/lang/Object;JJJ)V",
		func(l native.Leaf, _, src object.Ref, from int64, dst object.Ref, to, n, size int64) {
			memory := bytesAt(l, dst, to, n)
			copy(memory, bytesAt(l, src, from, n))
			swapElements(memory, int(size))
		}),
)

// swapElements reverses the bytes of each element, eight bytes at a time while it can.
func swapElements(memory []byte, size int) {
	const evenBytes = 0x00ff00ff_00ff00ff
	whole := len(memory) &^ 7
	if size == 2 {
		for i := 0; i < whole; i += 8 {
			word := binary.LittleEndian.Uint64(memory[i : i+8])
			binary.LittleEndian.PutUint64(memory[i:i+8], word&evenBytes<<8|word>>8&evenBytes)
		}
	} else {
		for i := 0; i < whole; i += 8 {
			binary.LittleEndian.PutUint64(memory[i:i+8], bits.RotateLeft64(binary.BigEndian.Uint64(memory[i:i+8]), 8*size))
		}
	}
	memory = memory[whole:]
	for ; len(memory) >= size; memory = memory[size:] {
		slices.Reverse(memory[:size])
	}
}
