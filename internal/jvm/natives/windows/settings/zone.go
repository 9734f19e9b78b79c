//go:build windows

package settings

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/platform/dll"
)

var timeZone = native.Class("java/util/TimeZone",
	native.Func1("getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;", func(t *native.Thread, javaHome native.Handle) (native.Handle, error) {
		var name string
		table := t.GoString(javaHome) + `\lib\tzmappings`
		t.Blocking(func() { name = zoneName(readFile(t, table), currentZone(), userRegion()) })
		if name == "" {
			return native.Null, nil
		}
		return t.NewString(name)
	}),
	native.Func0("getSystemGMTOffsetID()Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
		_, east := time.Now().Zone()
		return t.NewString(offsetName(east / 60))
	}),
)

// A zone is DYNAMIC_TIME_ZONE_INFORMATION.
type zone struct {
	windows.Timezoneinformation
	key        [128]uint16
	noDaylight bool // the user has turned off the change of clocks
}

func currentZone() (z zone) {
	_, _, _ = dll.Kernel32("GetDynamicTimeZoneInformation").Call(uintptr(unsafe.Pointer(&z))) // it then has no key
	return z
}

// userRegion returns the two letters of the user's country, or "".
func userRegion() string {
	const nation, twoLetters = 16, 4
	var code [8]uint16
	place, _, _ := dll.Kernel32("GetUserGeoID").Call(nation)
	_, _, _ = dll.Kernel32("GetGeoInfoW").Call(place, twoLetters, uintptr(unsafe.Pointer(&code)), uintptr(len(code)), 0) // it stays empty
	return windows.UTF16ToString(code[:])
}

// readFile returns what it can of a file, which may be mounted.
func readFile(t *native.Thread, path string) string {
	h, err := win32.CreateFile(t, win32.Long(path), windows.GENERIC_READ, windows.FILE_SHARE_READ, nil, windows.OPEN_EXISTING, 0)
	if err != nil {
		return ""
	}
	f := os.NewFile(uintptr(h), path)
	defer f.Close()
	text, _ := io.ReadAll(f)
	return string(text)
}

// zoneName looks a zone up in the JDK's table, whose lines are KEY:REGION:NAME:. It returns "" if it is not there.
func zoneName(table string, z zone, region string) (name string) {
	const anyRegion = "001"
	if z.noDaylight {
		return offsetName(-int(z.Bias))
	}
	key := windows.UTF16ToString(z.key[:])
	for line := range strings.Lines(table) {
		switch fields := strings.Split(line, ":"); {
		case len(fields) < 3 || fields[0] != key:
		case fields[1] == region:
			return fields[2]
		case fields[1] == anyRegion:
			name = fields[2]
		}
	}
	return name
}

func offsetName(minutesEast int) string {
	switch {
	case minutesEast > 0:
		return fmt.Sprintf("GMT+%02d:%02d", minutesEast/60, minutesEast%60)
	case minutesEast < 0:
		return fmt.Sprintf("GMT-%02d:%02d", -minutesEast/60, -minutesEast%60)
	}
	return "GMT"
}
