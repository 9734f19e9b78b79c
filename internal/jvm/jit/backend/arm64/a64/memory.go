package a64

// An Operand is a place in memory.
type Operand struct {
	base, index Reg
	mode        mode
	offset      int32
}

type mode uint8

const (
	fixed mode = iota
	indexed
	scaled
	stepping
)

// At is the memory at base + offset.
func At(base Reg, offset int32) Operand { return Operand{base: base, offset: offset} }

// Indexed is the memory at base + index.
func Indexed(base, index Reg) Operand { return Operand{base: base, index: index, mode: indexed} }

// Scaled is the memory at base + index × the size of the access.
func Scaled(base, index Reg) Operand { return Operand{base: base, index: index, mode: scaled} }

// Stepping is the memory at base, which then grows by step. A negative step is taken first.
func Stepping(base Reg, step int32) Operand { return Operand{base: base, mode: stepping, offset: step} }

// An Access is a plain load or store.
type Access uint32

// The accesses. LoadSigned fills the lower half of its register, and LoadSignedWide all of it.
const (
	Store, Load, LoadSignedWide, LoadSigned Access = 0, 1 << 22, 2 << 22, 3 << 22
	StoreVector, LoadVector                 Access = 1 << 26, 1<<26 | 1<<22
)

// Access loads or stores size bytes: up to 8, or 16 of a vector register.
func (a *Assembler) Access(access Access, size Size, r Reg, o Operand) {
	code := 0x38000000 | uint32(access) | log2(size)<<30 | uint32(size&16)<<19
	short := uint32(o.offset) & 0x1ff << 12
	switch units := o.offset / int32(size); {
	case o.mode == indexed:
		a.emit(code|0x206800, r, o.base, o.index)
	case o.mode == scaled:
		a.emit(code|0x207800, r, o.base, o.index)
	case o.mode == stepping && o.offset < 0:
		a.emit(code|short|0xc00, r, o.base, 0)
	case o.mode == stepping:
		a.emit(code|short|0x400, r, o.base, 0)
	case o.offset >= 0 && o.offset%int32(size) == 0 && units < 1<<12:
		a.emit(code|1<<24|uint32(units)<<10, r, o.base, 0)
	case -256 <= o.offset && o.offset < 256:
		a.emit(code|short, r, o.base, 0)
	default:
		a.MoveConst(Spare, int64(o.offset))
		a.Access(access, size, r, Indexed(o.base, Spare))
	}
}

// Load reads size bytes into a general register, and zeroes the rest.
func (a *Assembler) Load(size Size, r Reg, o Operand) { a.Access(Load, size, r, o) }

// Store writes a general register's lowest bytes.
func (a *Assembler) Store(size Size, r Reg, o Operand) { a.Access(Store, size, r, o) }

// Pair loads or stores eight bytes of each of two registers, within 512 bytes of base.
func (a *Assembler) Pair(access Access, first, second, base Reg, offset int32) {
	code := 0xa9000000 | uint32(access)
	if access&StoreVector != 0 {
		code ^= 3 << 30
	}
	a.emit(code|uint32(offset/8)&0x7f<<15|uint32(second)<<10, first, base, 0)
}

// An Ordered access acquires, releases or does both.
type Ordered uint32

// These are for [Assembler.Ordered].
const LoadAcquire, StoreRelease, LoadExclusive Ordered = 0x08dffc00, 0x089ffc00, 0x085ffc00

// These are for [Assembler.Atomic]. All but the first need ARMv8.1.
const (
	StoreExclusive Ordered = 0x0800fc00 // stores r, and makes s 0 unless it fails
	CompareAndSwap Ordered = 0x08e0fc00 // stores r if it finds s; s gets what it found

	// These take s, and r gets what they found.
	Swap, FetchAdd, FetchClear Ordered = 0x38e08000, 0x38e00000, 0x38e01000
)

// Ordered loads or stores a general register at an address.
func (a *Assembler) Ordered(o Ordered, size Size, r, address Reg) { a.Atomic(o, size, 0, r, address) }

// Atomic changes the memory at an address.
func (a *Assembler) Atomic(o Ordered, size Size, s, r, address Reg) {
	a.emit(uint32(o)|log2(size)<<30, r, address, s)
}

// A Fence keeps accesses in order, as other processors see them.
type Fence uint32

// The fences.
const (
	AfterLoads    Fence = 9  // earlier loads, before all that follows
	BetweenStores Fence = 10 // earlier stores, before later ones
	Full          Fence = 11
)

// Fence emits a fence.
func (a *Assembler) Fence(f Fence) { a.emit(0xd50330bf|uint32(f)<<8, 0, 0, 0) }
