package a64

// VectorSize is the bytes of a vector register.
const VectorSize = 16

// A Vector is an instruction on every lane of its registers. A comparison makes each all ones or zero.
type Vector uint32

// Of integers. Those of the second and the last line take no lanes of eight bytes.
const (
	AddLanes, SubLanes                     Vector = 0x4e208400, 0x6e208400
	MultiplyLanes, MinLanes, MaxLanes      Vector = 0x4e209c00, 0x4e206c00, 0x4e206400
	EqualLanes, GreaterLanes, AtLeastLanes Vector = 0x6e208c00, 0x4e203400, 0x4e203c00
	ShiftLanes, ShiftSignedLanes           Vector = 0x6e204400, 0x4e204400 // to the left, or by a negative number to the right

	// For these m is 0.
	NegateLanes, AbsLanes, NegativeLanes Vector = 0x6e20b800, 0x4e20b800, 0x4e20a800
	LeadingZerosOfLanes, SumLanes        Vector = 0x6e204800, 0x4e31b800
)

// Of bytes. From the second line on, m is 0.
const (
	AndLanes, OrLanes, XorLanes, ChooseLanes Vector = 0x4e201c00, 0x4ea01c00, 0x6e201c00, 0x6e601c00 // the last takes n where d has ones, and else m
	NotLanes, CountBits                      Vector = 0x6e205800, 0x4e205800
	ReverseFours, ReverseEights              Vector = 0x6e200800, 0x4e200800
	NarrowToNibbles                          Vector = 0x0f0c8400 // leaves four bits of each, in eight bytes
)

// Lanes emits d = n op m, on integers of some bytes each.
func (a *Assembler) Lanes(op Vector, lane Size, d, n, m Reg) {
	a.emit(uint32(op)|log2(lane)<<22, d, n, m)
}

// Widen doubles the size of the lanes in the lower half of n, or with high in the upper.
func (a *Assembler) Widen(signed, high bool, lane Size, d, n Reg) {
	code := 0x0f00a400 | uint32(lane)<<19
	if !signed {
		code |= 1 << 29
	}
	if high {
		code |= quad(VectorSize)
	}
	a.emit(code, d, n, 0)
}

func quad(size Size) uint32 { return uint32(size&16) << 26 }

// Broadcast fills each lane of d from a general register.
func (a *Assembler) Broadcast(lane Size, d, n Reg) { a.emit(0x4e000c00, d, n, Reg(lane)) }

// Elements loads or stores 8 or 16 bytes of r, or 32 of it and the next. Unlike
// with [Assembler.Access], no other processor sees part of an element.
func (a *Assembler) Elements(access Access, size, element Size, r, address Reg) {
	code := 0x0c007000 | uint32(access&Load) | log2(element)<<10 | quad(min(size, VectorSize))
	if size == 2*VectorSize {
		code ^= 0xd000
	}
	a.emit(code, r, address, 0)
}
