package mem

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// PreferHugePages asks for a range to be backed by huge pages, which makes
// faults and TLB misses rare. It is a hint, and some kernels decline.
func (r *Region) PreferHugePages(off, n uintptr) {
	_ = unix.Madvise(r.pagesAround(off, n), unix.MADV_HUGEPAGE)
}

// AvoidHugePages asks for the whole region to be backed by small pages.
func (r *Region) AvoidHugePages() { _ = unix.Madvise(r.pagesAround(0, r.size), unix.MADV_NOHUGEPAGE) }

// Populate faults in a committed range without changing its contents. It is a
// hint, which kernels before 5.14 decline.
func (r *Region) Populate(off, n uintptr) {
	_ = unix.Madvise(r.pagesAround(off, n), unix.MADV_POPULATE_WRITE)
}

func dropPages(pages []byte) {
	if unix.Madvise(pages, unix.MADV_DONTNEED) != nil {
		clear(pages) // locked pages stay, but must still read as zero
	}
}

// CPUTime returns the processor time that the process has used.
func CPUTime() (user, system time.Duration) {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())
}

// Physical returns the machine's memory, or its container's limit if lower.
func Physical() uint64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on bad arguments
	return min(info.Totalram*uint64(info.Unit), cgroupLimit(os.DirFS("/")))
}

// cgroupLimit returns the lowest memory limit on the process's control group
// and its ancestors, in either version of the hierarchy.
func cgroupLimit(root fs.FS) uint64 {
	limit := uint64(math.MaxUint64)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // no file, no limit
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		mount, file := "sys/fs/cgroup", "memory.max"
		if strings.Contains(controllers, "memory") {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, file))
			if n, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limit = min(limit, n)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}
