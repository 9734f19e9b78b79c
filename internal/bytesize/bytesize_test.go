package bytesize

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]uint64{
		"0": 0, "010": 10, "2k": 2 << 10, "3M": 3 << 20, "4g": 4 << 30, "5T": 5 << 40, "0x1fK": 31 << 10, "18446744073709551615": 1<<64 - 1,
	} {
		if got, ok := Parse(text); !ok || got != want {
			t.Errorf("Parse(%q) = %d, %t; want %d", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "m", "0x", "10q", "1mb", "1.5g", "-1", "+1", " 1", "1_000", "16777216t", "18446744073709551616"} {
		if got, ok := Parse(text); ok {
			t.Errorf("Parse(%q) = %d, want a failure", text, got)
		}
	}
}
