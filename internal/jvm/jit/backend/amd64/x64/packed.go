package x64

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// X31 is the last vector register, with AVX-512. Mask registers are named by their numbers, from 1 to 7.
const X31 = X0 + 31

// A Packed instruction works on each lane of a vector. Its zero value is none.
type Packed struct {
	Insn
	wide bool // the bit W
}

// A Family has an instruction for each size of lane.
type Family [4]Packed

// Of returns the one for lanes of 1, 2, 4 or 8 bytes.
func (f Family) Of(size Size) Packed { return f[bits.TrailingZeros(uint(size))] }

// packed takes an opcode with its page in the upper byte, if that is not 1.
func packed(prefix byte, opcode uint16, wide bool) Packed {
	return Packed{Insn{prefix, max(byte(opcode>>8), 1), byte(opcode)}, wide}
}

func integers(opcodes ...uint16) (f Family) {
	for i, opcode := range opcodes {
		if opcode != 0 {
			f[i] = packed(0x66, opcode, i == 3)
		}
	}
	return f
}

// paired is for those whose bit W tells words from bytes too.
func paired(small, large uint16) Family {
	return Family{packed(0x66, small, false), packed(0x66, small, true), packed(0x66, large, false), packed(0x66, large, true)}
}

func floats(opcode uint16) Family {
	return Family{2: packed(0, opcode, false), 3: packed(0x66, opcode, true)}
}

func moves(opcode uint16) Family {
	return Family{packed(0xf2, opcode, false), packed(0xf2, opcode, true), packed(0xf3, opcode, false), packed(0xf3, opcode, true)}
}

// The families. For lanes of 8 bytes, AVX2 has no product, minimum, maximum or signed shift.
var (
	AddLanes, SubLanes          = integers(0xfc, 0xfd, 0xfe, 0xd4), integers(0xf8, 0xf9, 0xfa, 0xfb)
	MultiplyLanes               = integers(0, 0xd5, 0x240, 0x240)
	AndLanes, OrLanes, XorLanes = integers(0xdb, 0xdb, 0xdb, 0xdb), integers(0xeb, 0xeb, 0xeb, 0xeb), integers(0xef, 0xef, 0xef, 0xef)
	MinLanes, MaxLanes          = integers(0x238, 0xea, 0x239, 0x239), integers(0x23c, 0xee, 0x23d, 0x23d)
	// These shift by the distance in each lane.
	ShiftLanesLeft, ShiftLanesRight = integers(0, 0, 0x247, 0x247), integers(0, 0, 0x245, 0x245)
	ShiftLanesRightSigned           = integers(0, 0, 0x246, 0x246)

	AddFloats, SubFloats, MultiplyFloats, DivideFloats = floats(0x58), floats(0x5c), floats(0x59), floats(0x5e)
	MinFloats, MaxFloats, RootFloats                   = floats(0x5d), floats(0x5f), floats(0x51)
	AddProducts                                        = integers(0, 0, 0x2b8, 0x2b8)
	CompareFloats                                      = floats(0xc2) // takes a Const8

	// Only AVX2 has these, which set each lane to 0 or -1, or store those that are -1 in first.
	EqualLanes, GreaterLanes = integers(0x74, 0x75, 0x76, 0x229), integers(0x64, 0x65, 0x66, 0x237)
	StoreSomeLanes           = integers(0, 0, 0x28e, 0x28e)

	// Only AVX-512 has these. The first sets a mask register, and takes a Const8.
	CompareLanes, BlendLanes  = paired(0x33f, 0x31f), paired(0x266, 0x264)
	CountOnes, CountZerosLeft = integers(0, 0, 0x255, 0x255), integers(0, 0, 0x244, 0x244)
	loads, stores             = moves(0x6f), moves(0x7f)
)

// Single instructions.
var (
	MultiplyHalves, MultiplySignedHalves = packed(0x66, 0xf4, true), packed(0x66, 0x228, true) // the low ones of 8 bytes
	MultiplyWordsHigh                    = packed(0x66, 0xe4, false)
	AddByteProducts, AddWordProducts     = packed(0x66, 0x204, false), packed(0x66, 0xf5, false) // of neighbours
	AddBytesUpTo255                      = packed(0x66, 0xdc, false)
	ShuffleBytes                         = packed(0x66, 0x200, false) // within each 16
	PermuteInts                          = packed(0x66, 0x236, false)
	ClearBits                            = packed(0x66, 0xdf, false) // the operand, without those of first
	RepeatSixteen                        = packed(0x66, 0x25a, false)
	Store8, Load8, Store4                = packed(0x66, 0xd6, true), packed(0xf3, 0x7e, true), packed(0x66, 0x7e, false)
	Signs                                = packed(0x66, 0xd7, false) // of the bytes, to a general register
	Interleave                           = integers(0x60, 0x61, 0x62, 0x6c)
	// These take a Const8.
	ShuffleInts, PermuteLongs     = packed(0x66, 0x70, false), packed(0x66, 0x300, true)
	RoundDoubles, BlendBytes      = packed(0x66, 0x309, true), packed(0x66, 0x34c, false)
	InsertSixteen, ExtractSixteen = packed(0x66, 0x338, false), packed(0x66, 0x339, false)
	ShuffleSixteens               = packed(0x66, 0x343, true)

	MultiplyCarryless = packed(0x66, 0x344, false)

	// Of AVX-512.
	CombineThree               = packed(0x66, 0x325, true) // takes a table of truth, as a Const8
	PermuteBytes, PermuteTwice = packed(0x66, 0x28d, false), packed(0x66, 0x275, false)
	PickBits, SignsToMask      = packed(0x66, 0x283, true), packed(0xf3, 0x229, false)
	// Those for mask registers have the older form: the first two with 32 bytes, the others with 16.
	AndMasks, OrMasks, NotMask = packed(0, 0x41, true), packed(0, 0x45, true), packed(0, 0x44, true)
	ToMask, FromMask           = packed(0xf2, 0x92, true), packed(0xf2, 0x93, true)

	IntsToFloats, IntsToDoubles, LongsToFloats, LongsToDoubles = packed(0, 0x5b, false), packed(0xf3, 0xe6, false), packed(0, 0x5b, true), packed(0xf3, 0xe6, true)
	FloatsToInts, FloatsToLongs, DoublesToInts, DoublesToLongs = packed(0xf3, 0x5b, false), packed(0x66, 0x7a, false), packed(0x66, 0xe6, true), packed(0x66, 0x7a, true)
	FloatsToDoubles, DoublesToFloats                           = packed(0, 0x5a, false), packed(0x66, 0x5a, true)
)

// A Shape is the size and encoding of a vector instruction.
type Shape struct {
	Bytes   Size // 16, 32 or 64
	AVX512  bool
	Mask    Reg  // if not 0, only the lanes in this mask register are touched
	Zeroing bool // the result's other lanes are cleared, and not kept
}

// Load returns the instruction that loads or copies whole lanes.
func (s Shape) Load(size Size) Packed { return s.move(loads, size) }

// Store returns the one that stores them.
func (s Shape) Store(size Size) Packed { return s.move(stores, size) }

func (s Shape) move(f Family, size Size) Packed {
	if !s.AVX512 {
		size = 4
	}
	return f.Of(size)
}

// Repeat returns the instruction that fills every lane with one element.
func (s Shape) Repeat(size Size) Packed { return Packed{Broadcast(size), s.AVX512 && size == 8} }

// resizing numbers the pairs of sizes as the opcodes do.
func resizing(small, large Size) uint16 {
	return [...]uint16{1 + 2: 0, 1 + 4: 1, 1 + 8: 2, 2 + 4: 3, 2 + 8: 4, 4 + 8: 5}[small+large]
}

// Extend returns the instruction that makes lanes wider. Its shape is the result's.
func Extend(from, to Size, signed bool) Packed {
	if signed {
		return packed(0x66, 0x220+resizing(from, to), false)
	}
	return packed(0x66, 0x230+resizing(from, to), false)
}

// Truncate returns AVX-512's instruction that writes its register's lanes, made narrower, to its operand.
func Truncate(from, to Size) Packed { return packed(0xf3, 0x230+resizing(to, from), false) }

// Packed emits a vector instruction, with first as its extra source, or X0 if it has none.
func (a *Assembler) Packed(i Packed, s Shape, r, first Reg, o Operand) {
	if a.Level != V3 {
		a.Lacking = a.Lacking || s.Bytes > 16
		a.oldVector(i.Insn, 4, r, first, o)
		return
	}
	var wide byte
	if i.wide {
		wide = 0x80
	}
	sources := wide | ^byte(first&15)<<3&0x78 | byte(bytes.IndexByte([]byte{0, 0x66, 0xf3, 0xf2}, i.prefix))
	if !s.AVX512 {
		a.Bytes(0xc4, ^extension(r, o)<<5|i.page, sources|byte(s.Bytes&32)>>3, i.opcode)
		a.operand(r, o)
		return
	}
	upper := func(r Reg, bit byte) byte {
		if r > X15 {
			return bit
		}
		return 0
	}
	form := byte(s.Bytes/32)<<5 | 8 ^ upper(first, 8) | byte(s.Mask)
	if s.Zeroing && s.Mask != 0 {
		form |= 0x80
	}
	a.Bytes(0x62, ^(extension(r, o)<<5|upper(o.base, 0x40)|upper(r, 0x10))&0xf0|i.page, sources|4, form, i.opcode)
	if offset := o.offset; offset != 0 { // one of a byte would be scaled
		o.offset = 1 << 30
		a.operand(r, o)
		binary.LittleEndian.PutUint32(a.Code[len(a.Code)-4:], uint32(offset))
	} else {
		a.operand(r, o)
	}
}

// ShiftLanes emits r = x, with each lane shifted by a constant as by [Assembler.Shift].
func (a *Assembler) ShiftLanes(g Group, size Size, s Shape, r, x Reg, by int64) {
	i, extension := integers(0, 0x71, 0x72, 0x73).Of(size), Reg(6)
	switch g {
	case ShiftRight:
		extension = 2
	case ShiftRightSigned:
		i.opcode, extension = min(i.opcode, 0x72), 4
	}
	a.Packed(i, s, extension, r, R(x))
	a.Const8(int8(by))
}

// FirstBits makes a mask register of as many lanes as a general register says, up to 255. It uses AX.
func (a *Assembler) FirstBits(mask, count Reg) {
	a.MoveConst(AX, -1)
	a.Packed(packed(0, 0x2f5, true), Shape{}, AX, count, R(AX)) // bzhi
	a.Packed(ToMask, Shape{}, mask, X0, R(AX))
}
