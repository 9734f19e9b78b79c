package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/record/recording"
)

// The names of site 0: where it has made little, and otherwise.
const (
	StartUp   = "JDK start-up"
	Libraries = "JDK and library"
)

// Size writes bytes as the GC log does, in whole K, while that stays readable.
func Size(bytes uint64) string {
	switch {
	case bytes == 0:
		return "0K"
	case bytes < 1<<10:
		return fmt.Sprintf("%d bytes", bytes)
	case bytes < 100<<20:
		return fmt.Sprintf("%dK", bytes>>10)
	}
	return fmt.Sprintf("%dM", bytes>>20)
}

// Count writes a number with commas.
func Count[N int | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes a number and a noun that takes an s.
func Plural[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Time writes a duration with two or three digits.
func Time(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms < 10:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

// Extend adds a collection to ranges that end at or before it.
func Extend(ranges []Range, id int) []Range {
	if n := len(ranges); n > 0 && id <= ranges[n-1][1]+1 {
		ranges[n-1][1] = id
		return ranges
	}
	return append(ranges, Range{id, id})
}

// Collections names some collections: "GC(3) to GC(41)".
func Collections(ranges []Range) string {
	var parts []string
	total := 0
	for _, r := range ranges {
		total += r[1] - r[0] + 1
		parts = append(parts, fmt.Sprintf("GC(%d)", r[0]))
		if r[1] == r[0]+1 {
			parts = append(parts, fmt.Sprintf("GC(%d)", r[1]))
		} else if r[1] > r[0] {
			parts[len(parts)-1] += fmt.Sprintf(" to GC(%d)", r[1])
		}
	}
	if len(parts) > 3 {
		return fmt.Sprintf("%s collections from GC(%d) to GC(%d)", Count(total), ranges[0][0], ranges[len(ranges)-1][1])
	}
	return List(parts)
}

// List joins words with commas and a last "and".
func List(words []string) string {
	if n := len(words); n > 1 {
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}

// SiteOf returns the name of a group's site.
func (r *Report) SiteOf(group int) string { return r.Sites[r.Groups[group].Site].Name }

// Owns reports whether a group was born in the program.
func (r *Report) Owns(group int) bool { return r.Sites[r.Groups[group].Site].Own }

// Objects names some objects of a group: "3 × byte[] from Demo.java:6".
func (r *Report) Objects(group int, count uint64) string {
	name := r.Groups[group].Name
	if r.Knows(recording.Allocation) {
		name += " from " + r.SiteOf(group)
	}
	if count == 1 {
		return name
	}
	return Count(count) + " × " + name
}

// Route writes a path on one line: "local `kept` in Demo.main → ArrayList.elementData → [0]".
func (r *Report) Route(p recording.Path) string {
	return strings.Join(append([]string{p.Root}, r.Hops(p.Steps)...), " → ")
}

// Hops names the way on from each step that has one.
func (r *Report) Hops(steps []recording.Step) []string {
	var hops []string
	for _, s := range steps {
		hop := s.Via
		switch name := r.Groups[s.Group].Name; {
		case hop == "":
			continue
		case hop == recording.ViaClass:
			hop = "the class of " + name
		case !strings.HasPrefix(hop, "[") && !strings.HasPrefix(hop, "static ") && !strings.HasSuffix(hop, recording.ViaParked):
			hop = name + "." + hop
		}
		if s.Strength != "" {
			hop += " (" + s.Strength + ")"
		}
		if s.Repeats > 0 {
			hop += " (" + Count(s.Repeats+1) + " times)"
		}
		if hops = append(hops, hop); s.Skipped > 0 {
			hops = append(hops, "… "+Plural(s.Skipped, "step")+" …")
		}
	}
	return hops
}

// Words returns every word that a note can have.
func Words() []string {
	return append(talliedWords(),
		Nepotism, StaleLocal, WeakKeyPinned, LoaderLeak, FinalizerBacklog, Resurrected, Growing, CycleLeak, NativeMemory, Duplicates, Oversized, HumongousWaste)
}

// NeedsTraces reports whether a word cannot come from tallies alone.
func NeedsTraces(word string) bool { return !slices.Contains(talliedWords(), word) }

func talliedWords() []string {
	return []string{
		recording.EdenFull, recording.HeapFull, recording.GuaranteeRefused, recording.PromotionFailed, recording.OldFull,
		recording.Occupancy, recording.Explicit, recording.MetaspaceThreshold, recording.LastResort, recording.Stress,
		recording.MaxAge, recording.DynamicAge, recording.SurvivorOverflow, recording.Pretenured, recording.LargerThanEden,
		recording.NoRoomInEden, recording.FullCollection,
		recording.Mixed, recording.Preventive, recording.Periodic, recording.Humongous, recording.EvacuationFailed,
		recording.Ergonomics, recording.HalfOfEden, recording.AdaptiveAge, AdaptiveSize,
		OutOfMemory, SoftChurn, PrematurePromotion, Fragmentation, Thrashing, ScalarReplaced,
	}
}
