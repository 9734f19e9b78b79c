package a64

// A Float is an instruction on one float or double of each vector register.
type Float uint32

// These are for [Assembler.Float].
const (
	AddFloat, SubFloat, MultiplyFloat, DivideFloat Float = 0x1e202800, 0x1e203800, 0x1e200800, 0x1e201800
	MinFloat, MaxFloat                             Float = 0x1e205800, 0x1e204800 // NaN if either is, and -0 is below 0
	CompareFloat                                   Float = 0x1e202000             // d is 0

	// For these m is 0.
	CopyFloat, AbsFloat, NegateFloat, SquareRoot Float = 0x1e204000, 0x1e20c000, 0x1e214000, 0x1e21c000
	Truncate, Nearest, Floor, Ceiling            Float = 0x1e25c000, 0x1e244000, 0x1e254000, 0x1e24c000
	ToSingle, ToDouble                           Float = 0x1e224000, 0x1e22c000
)

// These are for [Assembler.Convert]. ToInteger saturates, and makes 0 of NaN.
const FromInteger, ToInteger, FromBits, ToBits Float = 0x1e220000, 0x1e380000, 0x1e270000, 0x1e260000

// These are for [Assembler.Fused].
const PlusProduct, MinusProduct Float = 0x1f000000, 0x1f008000

func double(size Size) uint32 { return uint32(size&8) << 19 }

// Float emits d = n op m; size is that of n.
func (a *Assembler) Float(op Float, size Size, d, n, m Reg) { a.emit(uint32(op)|double(size), d, n, m) }

// Convert moves between a vector register and a general one.
func (a *Assembler) Convert(op Float, float, integer Size, d, n Reg) {
	a.emit(uint32(op)|double(float)|wide(integer), d, n, 0)
}

// Fused emits d = base ± n×m, rounded once.
func (a *Assembler) Fused(op Float, size Size, d, base, n, m Reg) {
	a.Float(op|Float(base)<<10, size, d, n, m)
}
