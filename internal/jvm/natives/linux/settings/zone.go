//go:build linux

package settings

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

var timeZone = native.Class("java/util/TimeZone",
	native.Func1("getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;", func(t *native.Thread, _ native.Handle) (native.Handle, error) {
		var name string
		t.Blocking(func() { name = zoneName(os.Getenv("TZ"), os.DirFS("/")) })
		if name == "" {
			return native.Null, nil
		}
		return posix.Decode(t, name)
	}),
	native.Func0("getSystemGMTOffsetID()Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
		var name string
		t.Blocking(func() { name = offsetName(os.Getenv("TZ"), time.Now()) })
		return t.NewString(name)
	}),
)

// zoneName returns the zone that the variable TZ names, or else the machine's, or "".
func zoneName(tz string, root fs.FS) string {
	if tz == "" {
		tz = machineZone(root)
	}
	return strings.TrimPrefix(strings.TrimPrefix(tz, ":"), "posix/")
}

func machineZone(root fs.FS) string {
	const local, database = "etc/localtime", "usr/share/zoneinfo"
	if text, err := fs.ReadFile(root, "etc/timezone"); err == nil {
		if name, _, _ := strings.Cut(string(text), "\n"); name != "" {
			return name
		}
	}
	if target, err := fs.ReadLink(root, local); err == nil {
		if _, name, ok := strings.Cut(filepath.Clean(target), "zoneinfo/"); ok {
			return name
		}
	}
	rules, err := fs.ReadFile(root, local)
	if err != nil {
		return ""
	}
	// It is a copy of one of the database's files. UTC has many names, and the plain one is best.
	same := func(path string) bool {
		other, err := fs.ReadFile(root, path)
		return err == nil && bytes.Equal(rules, other)
	}
	if same(database + "/UTC") {
		return "UTC"
	}
	var found string
	_ = fs.WalkDir(root, database, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is passed over
		if err == nil && entry.Type().IsRegular() && !slices.Contains([]string{"ROC", "posixrules", "localtime"}, entry.Name()) && same(path) {
			found = strings.TrimPrefix(path, database+"/")
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// offsetName names the local offset from Greenwich, for a zone that Java does not know.
func offsetName(tz string, now time.Time) string {
	if tz != "" {
		now = now.In(zoneOf(tz, cmp.Or(os.Getenv("TZDIR"), "/usr/share/zoneinfo")))
	}
	if _, offset := now.Zone(); offset/60 == 0 {
		return "GMT"
	}
	return now.Format("GMT-07:00")
}

// standardTime is how a rule begins: a name and an offset.
const standardTime = `^([A-Za-z]{3,}|<[-+0-9A-Za-z]{3,}>)[-+]?\d+(:\d+){0,2}`

// zoneOf reads TZ as the C library does. After an optional colon it names a file, or
// else is a rule; of a faulty rule, the standard time still counts.
func zoneOf(tz, database string) *time.Location {
	tz = strings.TrimPrefix(tz, ":")
	path := tz
	if !filepath.IsAbs(path) {
		path = filepath.Join(database, tz)
	}
	if zone := fileZone(path); zone != nil {
		return zone
	}
	standard, zone := regexp.MustCompile(standardTime).FindString(tz), ruleZone(strings.TrimSuffix(tz, ","))
	if name, _ := time.Unix(0, 0).In(zone).Zone(); name == "" || standard == "" {
		return ruleZone(standard)
	}
	return zone
}

// fileZone returns the zone in a file, or nil.
func fileZone(path string) *time.Location {
	const largest = 1 << 20 // real ones have a few kilobytes
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	data, _ := os.ReadFile(path) // nothing is no zone either
	zone, _ := time.LoadLocationFromTZData(path, data)
	return zone
}

// ruleZone returns the zone of a rule such as "JST-9", or one without a name or an
// offset if it is none. Go reads such a rule only at the end of a zone file.
func ruleZone(rule string) *time.Location {
	zone, err := time.LoadLocationFromTZData(rule, zoneFile(rule))
	if err != nil {
		return time.FixedZone("", 0)
	}
	return zone
}

// zoneFile returns a zone file (RFC 8536) that holds only a rule.
func zoneFile(rule string) []byte {
	// No transitions, one type of time at offset 0, and one byte of names.
	block := "TZif2" + strings.Repeat("\x00", 15+4*4) + "\x00\x00\x00\x01\x00\x00\x00\x01" + strings.Repeat("\x00", 6+1)
	return []byte(block + block + "\n" + rule + "\n")
}
