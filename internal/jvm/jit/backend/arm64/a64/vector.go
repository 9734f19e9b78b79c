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

// These change the size of lanes, and take the narrower one. For all but the first, m is 0.
const (
	MultiplyWide               Vector = 0x0e20c000             // of signed lanes in the lower halves
	NarrowLanes, SaturateLanes Vector = 0x0e212800, 0x0e214800 // into the lower half
	AddPairs                   Vector = 0x6e202800
)

// Of floats, as lanes of 1, or of doubles, as lanes of 2.
const (
	AddFloats, SubFloats, MultiplyFloats, DivideFloats Vector = 0x4e20d400, 0x4ea0d400, 0x6e20dc00, 0x6e20fc00
	MinFloats, MaxFloats, GreaterFloats, AtLeastFloats Vector = 0x4ea0f400, 0x4e20f400, 0x6ea0e400, 0x6e20e400
	AddProducts                                        Vector = 0x4e20cc00 // to d

	// For these m is 0.
	NegateFloats, AbsFloats, RootFloats       Vector = 0x6ea0f800, 0x4ea0f800, 0x6ea1f800
	NearestFloats, FloorFloats, CeilingFloats Vector = 0x4e218800, 0x4e219800, 0x4ea18800
	FromIntegers, ToIntegers                  Vector = 0x4e21d800, 0x4ea1b800
	ToDoubles, ToSingles                      Vector = 0x0e617800, 0x0e616800 // the floats are in the lower half
)

// Of bytes. From the second line on, m is 0.
const (
	AndLanes, OrLanes, XorLanes, ChooseLanes Vector = 0x4e201c00, 0x4ea01c00, 0x6e201c00, 0x6e601c00 // the last takes n where d has ones, and else m
	NotLanes, CountBits                      Vector = 0x6e205800, 0x4e205800
	ReverseFours, ReverseEights              Vector = 0x6e200800, 0x4e200800
	NarrowToNibbles                          Vector = 0x0f0c8400 // leaves four bits of each, in eight bytes
)

// Lanes emits d = n op m, on lanes of some bytes each.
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

// Insert sets one lane of d from a general register.
func (a *Assembler) Insert(lane Size, d Reg, index int, n Reg) {
	a.emit(0x4e001c00, d, n, Reg(2*index+1)*Reg(lane))
}

// RotateBytes makes d the bytes of n from some on, and then the others.
func (a *Assembler) RotateBytes(d, n Reg, first Size) { a.emit(0x6e000000|uint32(first)<<11, d, n, n) }

// Elements loads or stores 8 or 16 bytes of r, or 32 of it and the next. Unlike
// with [Assembler.Access], no other processor sees part of an element.
func (a *Assembler) Elements(access Access, size, element Size, r, address Reg) {
	a.emit(elements(access, size, element), r, address, 0)
}

// NextElements is [Assembler.Elements], after which the address steps over them.
func (a *Assembler) NextElements(access Access, size, element Size, r, address Reg) {
	a.emit(elements(access, size, element)|1<<23, r, address, Zero)
}

func elements(access Access, size, element Size) uint32 {
	code := 0x0c007000 | uint32(access&Load) | log2(element)<<10 | quad(min(size, VectorSize))
	if size == 2*VectorSize {
		code ^= 0xd000
	}
	return code
}
