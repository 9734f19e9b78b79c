package bytecode

import (
	"slices"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, tt := range []struct {
		code []Op
		want Instruction
		err  error
	}{
		{code: []Op{Iadd}, want: Instruction{Op: Iadd}},
		{code: []Op{IconstM1}, want: Instruction{Op: Sipush, Value: -1}},
		{code: []Op{Bipush, 0x80}, want: Instruction{Op: Sipush, Value: -128}},
		{code: []Op{Sipush, 0x80, 0}, want: Instruction{Op: Sipush, Value: -32768}},
		{code: []Op{LdcW, 1, 2}, want: Instruction{Op: Ldc, places: places{Index: 258}}},
		{code: []Op{Dload2}, want: Instruction{Op: Dload, places: places{Index: 2}}},
		{code: []Op{Astore3}, want: Instruction{Op: Astore, places: places{Index: 3}}},
		{code: []Op{Iinc, 200, 0xff}, want: Instruction{Op: Iinc, places: places{Index: 200}, Value: -1}},
		{code: []Op{Wide, Iinc, 1, 0, 0xff, 0}, want: Instruction{Op: Iinc, places: places{Index: 256}, Value: -256}},
		{code: []Op{Wide, Ret, 1, 1}, want: Instruction{Op: Ret, places: places{Index: 257}}},
		{code: []Op{Ifnull, 0xff, 0xff}, want: Instruction{Op: Ifnull, places: places{Target: 0}}},
		{code: []Op{JsrW, 0, 1, 0, 0}, want: Instruction{Op: Jsr, places: places{Target: 65537}}},
		{code: []Op{Invokeinterface, 0, 9, 3, 0}, want: Instruction{Op: Invokeinterface, places: places{Index: 9}, Value: 3}},
		{code: []Op{Multianewarray, 0, 9, 255}, want: Instruction{Op: Multianewarray, places: places{Index: 9}, Value: 255}},
		{code: []Op{JsrW + 1}, err: ErrOpcode},
		{code: []Op{Wide, Iadd, 0, 0}, err: ErrWide},
		{code: []Op{Lookupswitch, 0, 0, 0, 0, 0, 0, 0xff, 0, 0, 0}, err: ErrSwitch},
		{code: []Op{Tableswitch, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff}, err: ErrTruncated},
	} {
		code := []byte{byte(Nop)}
		for _, op := range tt.code {
			code = append(code, byte(op))
		}
		if tt.err == nil {
			tt.want.Next = len(code)
		}
		if got, err := Decode(code, 1); got != tt.want || err != tt.err {
			t.Errorf("%v = %+v, %v; want %+v, %v", tt.code, got, err, tt.want, tt.err)
		}
		for n := range code {
			if _, err := Decode(code[:n], 1); err != ErrTruncated {
				t.Errorf("%v cut to %d bytes: %v", tt.code, n, err)
			}
		}
	}
}

func TestSwitchAtEveryAlignment(t *testing.T) {
	for op, operands := range map[Op][]int32{Tableswitch: {50, -1, 0, 10, -20}, Lookupswitch: {50, 2, -1, 10, 0, -20}} {
		for bci := range 4 {
			code := make([]byte, 4)
			code[bci] = byte(op)
			for _, n := range operands {
				code = append(code, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
			}
			in, err := Decode(code, bci)
			got := []int{in.Next, in.Target - bci}
			for i := range in.Cases() {
				key, target := in.Case(code, i)
				got = append(got, int(key), target-bci)
			}
			if want := []int{len(code), 50, -1, 10, 0, -20}; err != nil || !slices.Equal(got, want) {
				t.Errorf("%v at %d = %v, %v; want %v", op, bci, got, err, want)
			}
		}
	}
}
