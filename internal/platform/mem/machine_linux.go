package mem

import (
	"io/fs"
	"iter"
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Physical returns the machine's memory, or its container's limit if lower.
func Physical() uint64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on bad arguments
	return min(info.Totalram*uint64(info.Unit), cgroupLimit(os.DirFS("/")))
}

// Processors returns how many processors the process may run on just now, or its
// container's quota, rounded up, if lower.
func Processors() int {
	count := runtime.NumCPU()
	if allowed := new(unix.CPUSet); unix.SchedGetaffinity(os.Getpid(), allowed) == nil { // fails beyond 1,024 processors
		count = allowed.Count()
	}
	return min(count, cgroupQuota(os.DirFS("/")))
}

// Load returns the average number of runnable threads over the last minute, if the system says.
func Load() (load float64, known bool) {
	var info unix.Sysinfo_t
	err := unix.Sysinfo(&info)
	return float64(info.Loads[0]) / (1 << unix.SI_LOAD_SHIFT), err == nil
}

// cgroupLimit returns the lowest memory limit of the process's control groups.
func cgroupLimit(root fs.FS) uint64 {
	limit := uint64(math.MaxUint64)
	for group, version := range cgroups(root, "memory") {
		file := "memory.max"
		if version == 1 {
			file = "memory.limit_in_bytes"
		}
		if n, err := strconv.ParseUint(setting(root, group, file), 10, 64); err == nil {
			limit = min(limit, n)
		}
	}
	return limit
}

// cgroupQuota returns the lowest quota of the process's control groups, in whole processors.
func cgroupQuota(root fs.FS) int {
	limit := math.MaxInt
	for group, version := range cgroups(root, "cpu") {
		var allowed, every string
		if version == 1 {
			allowed, every = setting(root, group, "cpu.cfs_quota_us"), setting(root, group, "cpu.cfs_period_us")
		} else {
			allowed, every, _ = strings.Cut(setting(root, group, "cpu.max"), " ")
		}
		quota, _ := strconv.Atoi(allowed) // "max" and -1 mean none
		if period, _ := strconv.Atoi(every); quota > 0 && period > 0 {
			limit = min(limit, (quota-1)/period+1)
		}
	}
	return limit
}

// cgroups yields the folders of the process's control group for a controller and
// of its ancestors, each with the version of its hierarchy.
func cgroups(root fs.FS, controller string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for line := range strings.Lines(setting(root, "proc/self", "cgroup")) {
			_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
			controllers, group, _ := strings.Cut(rest, ":")
			mount, version := "sys/fs/cgroup", 2
			if slices.Contains(strings.Split(controllers, ","), controller) {
				mount, version = path.Join(mount, controller), 1
			} else if controllers != "" {
				continue
			}
			for group = path.Join("/", group); ; group = path.Dir(group) {
				if !yield(path.Join(mount, group), version) {
					return
				}
				if group == "/" {
					break
				}
			}
		}
	}
}

// setting returns what a file of the kernel's says, or "" if there is none.
func setting(root fs.FS, folder, file string) string {
	text, _ := fs.ReadFile(root, path.Join(folder, file))
	return strings.TrimSpace(string(text))
}
