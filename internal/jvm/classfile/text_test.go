package classfile

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestSplitMethod(t *testing.T) {
	for _, tt := range []struct {
		descriptor, params, result string
		slots                      int
	}{
		{"()V", "", "V", 0},
		{"(IJ[D)[[I", "I J [D", "[[I", 4},
		{"(La)b;[LI;)La)b;", "La)b; [LI;", "La)b;", 2}, // a class name may hold a parenthesis
	} {
		params, result := SplitMethod(tt.descriptor)
		slots, sameResult := MethodSlots(tt.descriptor)
		if strings.Join(params, " ") != tt.params || result != tt.result || sameResult != result || slots != tt.slots {
			t.Errorf("%s has parameters %q in %d slots, and results %s and %s", tt.descriptor, params, slots, result, sameResult)
		}
	}
}

func TestJavaName(t *testing.T) {
	for descriptor, want := range map[string]string{"Z": "boolean", "[[J": "long[][]", "LI;": "I", "[Ljava/lang/String;": "java.lang.String[]"} {
		if got := JavaName(descriptor); got != want {
			t.Errorf("JavaName(%s) = %s, want %s", descriptor, got, want)
		}
	}
}

func TestValidClassName(t *testing.T) {
	deepest := strings.Repeat("[", MaxDimensions) + "I"
	for want, names := range map[bool][]string{
		true:  {"A", "a/b/C$1", "My App", "你好", "[I", "[[La/B;", deepest},
		false: {"", "/a", "a/", "a//b", "a.b", "LA;", "a[", "[", "[V", "[II", "[L;", "[LA", "[LA;;", "[" + deepest},
	} {
		for _, name := range names {
			if ValidClassName(name) != want {
				t.Errorf("ValidClassName(%q) = %v", name, !want)
			}
		}
	}
}

func TestModifiedUTF8(t *testing.T) {
	if got := EncodeUTF16([]uint16{'a', 0, 'é', 0xd83d, 0xde00}); got != "a\xc0\x80é\xed\xa0\xbd\xed\xb8\x80" {
		t.Errorf("encoded as %q", got)
	}
	if got := DecodeUTF16("a\xff\xe4\xbd"); !slices.Equal(got, []uint16{'a', 0xfffd, 0xfffd, 0xfffd}) {
		t.Errorf("malformed bytes decoded as %x", got)
	}
	units := make([]uint16, math.MaxUint16+1)
	for i := range units {
		units[i] = uint16(i)
	}
	if s := EncodeUTF16(units); !validUTF8(s, false) || !slices.Equal(DecodeUTF16(s), units) {
		t.Error("some unit does not survive a round trip")
	}
}

func TestASCIIAtEveryLengthAndPlace(t *testing.T) {
	for length := 1; length < 20; length++ {
		for at := range length {
			for b, want := range map[byte]bool{0: false, 1: true, 0x7f: true, 0x80: false, 0x81: false, 0xff: false} {
				text := []byte(strings.Repeat("a", length))
				if text[at] = b; isASCII(text) != want {
					t.Errorf("isASCII(%q) = %v", text, !want)
				}
			}
		}
	}
}

func TestLocalRowsAreFoundHoweverMany(t *testing.T) {
	var l localRows
	for pass, want := range []localTables{0, inTypeTable} {
		for slot := range uint16(200) {
			tables := l.tablesOf(LocalVariable{Slot: slot, Descriptor: uint16(pass)})
			if *tables != want {
				t.Fatalf("in pass %d, slot %d has the tables %d", pass, slot, *tables)
			}
			*tables = inTypeTable
		}
	}
}
