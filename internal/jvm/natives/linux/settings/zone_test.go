//go:build linux

package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"
)

func TestZoneName(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	link := &fstest.MapFile{Data: []byte("../usr/share/zoneinfo/posix/Asia//Tokyo"), Mode: fs.ModeSymlink}
	for _, tt := range []struct {
		name, tz string
		root     fstest.MapFS
		want     string
	}{
		{"the variable wins", ":Europe/Oslo", fstest.MapFS{"etc/localtime": link}, "Europe/Oslo"},
		{"named in a file", "", fstest.MapFS{"etc/timezone": file("Africa/Lome\n"), "etc/localtime": link}, "Africa/Lome"},
		{"a link", "", fstest.MapFS{"etc/timezone": file(""), "etc/localtime": link}, "Asia/Tokyo"},
		{"a copy", "", fstest.MapFS{
			"etc/localtime": file("b"), "usr/share/zoneinfo/A": file("a"), "usr/share/zoneinfo/ROC": file("b"), "usr/share/zoneinfo/Z/B": file("b"),
		}, "Z/B"},
		{"a copy of UTC", "", fstest.MapFS{"etc/localtime": file("u"), "usr/share/zoneinfo/Etc/UCT": file("u"), "usr/share/zoneinfo/UTC": file("u")}, "UTC"},
		{"nothing", "", fstest.MapFS{}, ""},
	} {
		if got := zoneName(tt.tz, tt.root); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestOffsetName(t *testing.T) {
	july := time.Date(2020, time.July, 1, 0, 0, 0, 0, time.UTC)
	database := t.TempDir()
	t.Setenv("TZDIR", database)
	file := filepath.Join(database, "Far", "East")
	if err := errors.Join(os.Mkdir(filepath.Dir(file), 0o700), os.WriteFile(file, zoneFile("EAST-11"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for tz, want := range map[string]string{
		"JST-9":                      "GMT+09:00",
		"<-0330>3:30":                "GMT-03:30",
		"CET-1CEST,M3.5.0,M10.5.0/3": "GMT+02:00",
		":JST-9":                     "GMT+09:00",
		"::JST-9":                    "GMT",
		":":                          "GMT",
		"AB-3":                       "GMT",
		"ABC-3x":                     "GMT+03:00",
		"ABC-3DEF,":                  "GMT+04:00",
		"ABC-0:00:30":                "GMT",
		"Local":                      "GMT",
		"/dev/zero":                  "GMT",
		"Far/East":                   "GMT+11:00",
		":Far/../Far/East":           "GMT+11:00",
		":" + file:                   "GMT+11:00",
		"No/Such":                    "GMT",
	} {
		if got := offsetName(tz, july); got != want {
			t.Errorf("offsetName(%q) = %q, want %q", tz, got, want)
		}
	}
}
