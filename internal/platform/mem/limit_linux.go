package mem

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// What no region may take of a limit, since the process dies if Go's own heap cannot grow.
// That takes addresses 64 MiB at a time, and makes them writable as it needs them.
const addressHeadroom, dataHeadroom = 128 << 20, 48 << 20

// limits returns those in force for a mapping.
func limits(uses usage) (found []limit) {
	var pages []string
	add := func(resource int, option string, column int, headroom uint64) {
		var l unix.Rlimit
		if unix.Getrlimit(resource, &l) != nil || l.Cur == unix.RLIM_INFINITY {
			return
		}
		if pages == nil {
			pages = strings.Fields(setting(os.DirFS("/"), "proc/self", "statm"))
		}
		var used uint64 // without /proc, the kernel is left to refuse
		if column < len(pages) {
			used, _ = strconv.ParseUint(pages[column], 10, 64)
		}
		found = append(found, limit{option, l.Cur, used*uint64(pageSize()) + headroom})
	}
	if uses&addresses != 0 {
		add(unix.RLIMIT_AS, "-v", 0, addressHeadroom)
	}
	if uses&data != 0 {
		add(unix.RLIMIT_DATA, "-d", 5, dataHeadroom)
	}
	return found
}
