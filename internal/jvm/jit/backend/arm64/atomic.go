package arm64

import "github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"

// Each of these acquires and releases, and leaves what it found in a register that is none of its others.

// compareAndSwap sets the flags to Equal if it has stored.
func (a *assembler) compareAndSwap(size a64.Size, found, address, expected, value a64.Reg) {
	if a.Atomics {
		a.Move(size, found, expected)
		a.Atomic(a64.CompareAndSwap, size, found, value, address)
		a.Compare(size, found, expected)
		return
	}
	again := a.Here()
	a.Ordered(a64.LoadExclusive, size, found, address)
	a.Compare(size, found, expected)
	a.Skip(a64.NotEqual, func() { a.storeExclusive(size, value, address, again) })
}

// update does a Swap, FetchAdd or FetchClear.
func (a *assembler) update(op a64.Ordered, size a64.Size, found, address, operand a64.Reg) {
	if a.Atomics {
		a.Atomic(op, size, operand, found, address)
		return
	}
	again := a.Here()
	a.Ordered(a64.LoadExclusive, size, found, address)
	switch op {
	case a64.FetchAdd:
		a.Op(a64.Add, size, decoded, found, operand)
		operand = decoded // which the label has made stale
	case a64.FetchClear:
		a.Op(a64.AndNot, size, decoded, found, operand)
		operand = decoded
	}
	a.storeExclusive(size, operand, address, again)
}

func (a *assembler) storeExclusive(size a64.Size, value, address a64.Reg, again a64.Label) {
	a.Atomic(a64.StoreExclusive, size, a64.Spare, value, address)
	a.JumpIfZero(a64.NotEqual, 4, a64.Spare, again)
}
