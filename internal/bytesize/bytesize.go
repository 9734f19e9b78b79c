// Package bytesize reads the sizes of java's command line, such as 512m.
package bytesize

import (
	"math"
	"strconv"
	"strings"
)

// Parse reads a decimal or 0x-hexadecimal number with an optional suffix k, m,
// g or t, in either case, for a power of 1024. It fails on overflow.
func Parse(text string) (size uint64, ok bool) {
	if text == "" {
		return 0, false
	}
	shift := 0
	if i := strings.IndexByte("kKmMgGtT", text[len(text)-1]); i >= 0 {
		text, shift = text[:len(text)-1], 10*(i/2+1)
	}
	base := 10
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") {
		text, base = text[2:], 16
	}
	n, err := strconv.ParseUint(text, base, 64)
	if err != nil || n > math.MaxUint64>>shift {
		return 0, false
	}
	return n << shift, true
}
