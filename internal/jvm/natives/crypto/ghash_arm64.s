#include "textflag.h"

#define SWAP(from, to) VEXT $8, from.B16, from.B16, to.B16

// REDUCE is one word of Montgomery's reduction of V0, which a further part then joins.
#define REDUCE(part) \
	SWAP(V0, V4); VPMULL V7.D1, V0.D1, V0.Q1; VEOR part.B16, V4.B16, V4.B16; VEOR V4.B16, V0.B16, V0.B16

// func polyval(sum, key *[2]uint64, blocks []byte)
TEXT ·polyval(SB), NOSPLIT, $0-40
	MOVD sum+0(FP), R0
	MOVD key+8(FP), R1
	MOVD blocks_base+16(FP), R2
	MOVD blocks_len+24(FP), R3
	VLD1 (R0), [V0.B16]
	VLD1 (R1), [V1.B16]
	SWAP(V1, V6)
	MOVD $0xc200000000000000, R4 // the modulus's high word
	VMOV R4, V7.D[0]

next:
	VLD1.P 16(R2), [V2.B16]
	VREV64 V2.B16, V2.B16
	SWAP(V2, V2)
	VEOR   V2.B16, V0.B16, V0.B16

	// The product: its high part in V2, its middle in V3 and its low part in V0.
	VPMULL2 V1.D2, V0.D2, V2.Q1
	VPMULL  V6.D1, V0.D1, V3.Q1
	VPMULL2 V6.D2, V0.D2, V4.Q1
	VPMULL  V1.D1, V0.D1, V0.Q1
	VEOR    V4.B16, V3.B16, V3.B16
	REDUCE(V3)
	REDUCE(V2)

	SUBS $16, R3
	BNE  next
	VST1 [V0.B16], (R0)
	RET
