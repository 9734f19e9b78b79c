package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
)

// flags are the options of a VM.
type flags []string

// family names what an option sets, in whichever spelling.
func family(flag string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(flag, "-XX:"), "+-"), "=")
	switch {
	case strings.HasPrefix(flag, "-Xmn") || name == "NewSize" || name == "MaxNewSize" || name == "NewRatio":
		return "young"
	case strings.HasPrefix(flag, "-Xms") || name == "InitialHeapSize" || name == "MinHeapSize":
		return "start"
	case strings.HasPrefix(flag, "-Xmx") || name == "MaxHeapSize":
		return "limit"
	case name == "Collector" || name == "UseSerialGC" || name == "UseParallelGC" || name == "UseG1GC":
		return "collector"
	}
	return name
}

// freeYoung is a change that takes away the size of the young generation, and is no option.
const freeYoung = "-Xmn"

// with returns the flags with some in place of those that set the same.
func (f flags) with(changes ...string) flags {
	f = slices.Clone(f)
	for _, change := range changes {
		if f = slices.DeleteFunc(f, func(flag string) bool { return family(flag) == family(change) }); change != freeYoung {
			f = append(f, change)
		}
	}
	return f
}

func (f flags) without(prefixes ...string) flags {
	return slices.DeleteFunc(slices.Clone(f), func(flag string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
	})
}

func (f flags) set(name string) bool {
	return slices.ContainsFunc(f, func(flag string) bool { return family(flag) == name })
}

func (f flags) key() string { return strings.Join(slices.Sorted(slices.Values(f)), "\x00") }

// changes names the differences from the given flags.
func (s *search) changes(f flags) string {
	changes := slices.DeleteFunc(slices.Clone(f), func(flag string) bool { return slices.Contains(s.given, flag) })
	for _, flag := range s.given {
		if !f.set(family(flag)) {
			changes = append(changes, s.Sprintf("without %s", flag))
		}
	}
	return cmp.Or(strings.Join(changes, " "), s.Text("as given"))
}

const megabyte = 1 << 20

// sized writes a size option, in whole megabytes.
func sized(option string, bytes uint64) string {
	return fmt.Sprintf("%s%dm", option, max(bytes/megabyte, 1))
}

// collectorFlag returns "" for a collector that cannot be tuned.
func collectorFlag(name string) string {
	if d, _ := core.Describe(name); report.Tunable(d) {
		return "-XX:+" + d.Flag
	}
	return ""
}
