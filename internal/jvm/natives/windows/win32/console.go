//go:build windows

package win32

import (
	"strconv"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
)

// IsTerminal reports whether a standard stream is a device of characters. As for java, NUL is one.
func IsTerminal(t *native.Thread, stream int32) bool {
	kind, _ := With(t, StandardHandle(t.VM(), stream), func(f File) (uint32, error) { return f.Type(), nil }) // a closed one has none
	return kind == windows.FILE_TYPE_CHAR
}

const utf8Page = 65001

// ConsoleCharset returns java's name for a console's code page.
func ConsoleCharset(page uint32) string {
	switch {
	case page == utf8Page:
		return "UTF-8"
	case page >= 874 && page <= 950:
		return "ms" + strconv.Itoa(int(page))
	}
	return "cp" + strconv.Itoa(int(page))
}

// SystemCharset returns java's name for the code page of programs that are not Unicode.
func SystemCharset(page uint32) string {
	switch page {
	case utf8Page:
		return "UTF-8"
	case 936:
		return "GBK"
	case 54936:
		return "GB18030"
	case 874, 932, 949, 950, 1361:
		return "MS" + strconv.Itoa(int(page))
	}
	return "Cp" + strconv.Itoa(int(page))
}
