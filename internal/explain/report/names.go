package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/record/recording"
)

// The names of site 0: where it has made little, and otherwise.
const (
	StartUp   lang.Message = "JDK start-up"
	Libraries lang.Message = "JDK and library"
)

// Size is [lang.Printer.Size] in English.
func Size(bytes uint64) string { return lang.English().Size(bytes) }

// Count writes a number with commas.
func Count[N int | uint64](n N) string { return lang.Count(n) }

// Plural is [lang.Printer.Plural] in English.
func Plural[N int | uint64](n N, noun string) string { return lang.English().Plural(n, noun) }

// List is [lang.Printer.List] in English.
func List(words []string) string { return lang.English().List(words) }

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

// Ranges names some collections: "GC(3) to GC(41)".
func (r *Report) Ranges(ranges []Range) string {
	var parts []string
	total := 0
	for _, span := range ranges {
		from, to := span[0], span[1]
		total += to - from + 1
		parts = append(parts, fmt.Sprintf("GC(%d)", from))
		if to == from+1 {
			parts = append(parts, fmt.Sprintf("GC(%d)", to))
		} else if to > from {
			parts[len(parts)-1] = r.Sprintf("GC(%d) to GC(%d)", from, to)
		}
	}
	if len(parts) > 3 {
		return r.Sprintf("%s collections from GC(%d) to GC(%d)", Count(total), ranges[0][0], ranges[len(ranges)-1][1])
	}
	return r.List(parts)
}

// SiteOf returns the name of a group's site.
func (r *Report) SiteOf(group int) string { return r.Sites[r.Groups[group].Site].Name }

// Owns reports whether a group was born in the program.
func (r *Report) Owns(group int) bool { return r.Sites[r.Groups[group].Site].Own }

// Objects names some objects of a group: "3 × byte[] from Demo.java:6".
func (r *Report) Objects(group int, count uint64) string {
	return r.objectsFrom(r.SiteOf(group), group, count)
}

func (r *Report) objectsFrom(origin string, group int, count uint64) string {
	name := r.Groups[group].Name
	if count != 1 {
		name = r.Sprintf("%s × %s", Count(count), name)
	}
	if r.Knows(recording.Allocation) {
		return r.Sprintf("%s from %s", name, origin)
	}
	return name
}

// Route writes a path on one line: "local `kept` in Demo.main → ArrayList.elementData → [0]".
func (r *Report) Route(p recording.Path) string {
	return strings.Join(append([]string{r.Translate(p.Root)}, r.Hops(p.Steps)...), " → ")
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
			hop = r.Sprintf("the class of %s", name)
		case !strings.HasPrefix(hop, "[") && !strings.HasPrefix(hop, "static ") && !strings.HasSuffix(hop, recording.ViaParked):
			hop = name + "." + hop
		default:
			hop = r.Translate(hop)
		}
		if s.Strength != "" {
			hop = r.Sprintf("%s (%s)", hop, r.Term(s.Strength))
		}
		if s.Repeats > 0 {
			hop = r.Sprintf("%s (%s times)", hop, Count(s.Repeats+1))
		}
		if hops = append(hops, hop); s.Skipped > 0 {
			hops = append(hops, "… "+r.Plural(s.Skipped, "step")+" …")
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
