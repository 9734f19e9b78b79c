//go:build linux

package nio

import (
	"slices"
	"testing"
)

func TestMountEntries(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		want       [][4]string
	}{
		{"escapes", `/dev/a /my\040disk\134040 ext4 rw,noatime 0 0` + "\n", [][4]string{{"/dev/a", `/my disk\040`, "ext4", "rw,noatime"}}},
		{"comments and gaps", "# a b c d\n\n a\t/b  c d\nshort /line", [][4]string{{"a", "/b", "c", "d"}, {"short", "/line"}}},
		{"a wide space is part of a name", "a /我的\u3000盘 c d\n", [][4]string{{"a", "/我的\u3000盘", "c", "d"}}},
	} {
		table := mountTable{rest: tt.text}
		var got [][4]string
		for entry, ok := table.entry(); ok; entry, ok = table.entry() {
			got = append(got, entry)
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
