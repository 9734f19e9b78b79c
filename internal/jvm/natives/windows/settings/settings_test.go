//go:build windows

package settings

import (
	"testing"

	"golang.org/x/sys/windows"
)

func TestZoneName(t *testing.T) {
	const table = "China Standard Time:HK:Asia/Hong_Kong:\r\nChina Standard Time:001:Asia/Shanghai:\r\nChina Standard Time:MO:Asia/Macau:\r\n"
	for _, tt := range []struct {
		key, region string
		noDaylight  bool
		want        string
	}{
		{"China Standard Time", "CN", false, "Asia/Shanghai"},
		{"China Standard Time", "MO", false, "Asia/Macau"},
		{"China Standard Time", "", false, "Asia/Shanghai"},
		{"Newfoundland Standard Time", "CA", true, "GMT-03:30"},
		{"China", "CN", false, ""},
	} {
		z := zone{noDaylight: tt.noDaylight}
		z.Bias = 210
		copy(z.key[:], windows.StringToUTF16(tt.key))
		if got := zoneName(table, z, tt.region); got != tt.want {
			t.Errorf("%+v: the zone is %q", tt, got)
		}
	}
}

func TestLocales(t *testing.T) {
	for id, want := range map[uintptr]locale{
		0x0804: {"zh", "", "CN", ""}, 0x241a: {"sr", "Latn", "RS", ""}, 0x0414: {"no", "", "NO", ""}, 0x0814: {"no", "", "NO", "NY"},
	} {
		if got := localeOf(id); got != want {
			t.Errorf("locale %#x is %q, want %q", id, got, want)
		}
	}
}
