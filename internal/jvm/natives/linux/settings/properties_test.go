//go:build linux

package settings

import "testing"

func TestLocaleOf(t *testing.T) {
	c := locale{"en", "US", ascii}
	for name, want := range map[string]locale{
		"C": c, "POSIX": c, "nonesuch": c, "UTF-8": c, "xx_XX.nonesuch": c,
		"C.utf8":               {"en", "", "UTF-8"},
		"de_DE":                {"de", "DE", "ISO-8859-1"},
		"de_DE.iso885915@euro": {"de", "DE", "ISO-8859-15"},
		"ja_JP.eucJP":          {"ja", "JP", "EUC-JP-LINUX"},
		"ja_JP.ujis":           {"ja", "JP", "EUC-JP-LINUX"},
		"de_DE@euro":           {"de", "DE", "ISO-8859-15"},
		"tr_TR":                {"tr", "TR", "ISO-8859-9"},
		"ru_RU":                {"ru", "RU", "ISO-8859-5"},
		"ru_UA":                {"ru", "UA", "KOI8-U"},
	} {
		t.Setenv("LC_ALL", name)
		if got := localeOf("LC_CTYPE"); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
