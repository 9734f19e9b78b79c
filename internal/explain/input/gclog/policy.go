package gclog

import (
	"strings"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// policy reads the lines in which a collector gives the figures of a decision, in both forms of log.
// It asks for the event only if it has something for it.
func (s *stream) policy(message string, of func() *event) bool {
	take := func(e *event, figure, label string) {
		if n, ok := amountAfter(message, label); ok {
			e.note(figure, n)
		}
	}
	switch {
	case hasAnyPrefix(message, "To-space exhausted", "Promotion failed"):
		of().failed = true
	case strings.HasPrefix(message, "Desired survivor size "):
		desired, _ := amountAfter(message, "size ")
		threshold, _ := amountAfter(message, "new threshold ")
		most, ok := amountAfter(strings.Replace(message, "max threshold", "max", 1), "(max ")
		if ok {
			of().details().ages = &recording.Ages{Desired: desired, Threshold: int(min(threshold, object.MaxAge+1)), MaxThreshold: int(min(most, object.MaxAge+1))}
		}
	case strings.HasPrefix(message, "- age "):
		age, _ := amountAfter(message, "age ")
		bytes, _ := amountAfter(message, ":")
		if ages := of().details().ages; ages != nil && age <= object.MaxAge && int(age) > len(ages.Bytes) {
			ages.Bytes = append(append(ages.Bytes, make([]uint64, int(age)-1-len(ages.Bytes))...), bytes)
		}
	case strings.HasPrefix(message, "Tenured: promo attempt is not safe"):
		take(of(), recording.OldAvailable, "available(")
		take(of(), recording.Estimate, "av_promo(")
		take(of(), recording.YoungUsed, "max_promo(")
	case hasAnyPrefix(message, "avg_promoted_padded_avg: ", "  avg_survived_padded_avg: "):
		take(of(), world.FigureEstimate, "avg_promoted_padded_avg: ")
	case hasAnyPrefix(message, "Request concurrent cycle initiation (occupancy", "G1Ergonomics (Concurrent Cycles) request concurrent cycle initiation, reason: occupancy"):
		take(of(), world.FigureUsed, "occupancy: ")
		take(of(), world.FigureTrigger, "threshold: ")
	case strings.HasPrefix(message, "Start choosing CSet"):
		if goal, _, ok := timeAtEnd(message); ok && goal < time.Hour {
			of().note(world.FigurePauseGoal, uint64(goal))
		}
	case strings.HasPrefix(message, "Preventive GC"):
		take(of(), world.FigureNeeded, "Predicted need ")
		take(of(), world.FigureFree, " Free ")
	case hasAnyPrefix(message, "Humongous region ", "Live humongous region ", "Reclaimed humongous region ") && s.regionSize != 0:
		bytes, _ := amountAfter(message, "object size ")
		e, unused := of(), (s.regionSize-bytes%s.regionSize)%s.regionSize
		if sum := e.details().figures[recording.HumongousUnused]; message[0] == 'R' {
			e.note(recording.HumongousUnused, minus(sum, unused))
		} else {
			e.note(recording.HumongousUnused, sum+unused)
		}
	case strings.HasPrefix(message, "Minimum heap "):
		s.header()
		s.maxHeap, _ = amountAfter(message, "Maximum heap ")
	default:
		return false
	}
	return true
}

// heapLine reads the picture of the heap that comes at the exit, or around each collection.
func (s *stream) heapLine(line string) bool {
	line = strings.TrimLeft(line, " {}")
	switch {
	case line == "Heap":
		s.exit = exitHeap{printed: true}
	case hasAnyPrefix(line, "Heap before GC", "Heap after GC", "Heap Before GC", "Heap After GC"):
		s.exit.ofCollection = true
	case hasAnyPrefix(line, "ParOldGen ", "PSOldGen ", "tenured generation ", "Tenured "):
		if s.exit.printed && !s.exit.ofCollection {
			s.exit.old, _ = amountAfter(line, "used ")
		}
	case line == "Shenandoah Heap":
		s.recognise(shenandoah)
	case strings.HasPrefix(line, "region size "):
		s.regionSize, _ = amountAfter(line, "size ")
	default:
		return line == "" || hasAnyPrefix(line, "def new generation", "DefNew ", "par new generation", "PSYoungGen ", "PSPermGen ", "garbage-first heap", "concurrent mark-sweep",
			"concurrent-mark-sweep", "compacting perm gen", "eden space", "from space", "to   space", "the space", "the  space", "object space", "ro space", "rw space",
			"Metaspace ", "class space", "data space", "No shared spaces", "ZHeap ", "[0x")
	}
	return true
}

// isChatter reports whether a line is one that HotSpot writes and that no explanation needs.
func isChatter(line string) bool {
	line = strings.TrimLeft(line, " ")
	return hasAnyPrefix(line,
		// The start.
		"Memory: ", "CPUs: ", "Large Page Support", "NUMA ", "Compressed ", "Heap Min ", "Heap Initial ", "Pre-touch", "CDS ", "Narrow klass", "CardTable ", "Alignments: ",
		"Parallel Workers", "Concurrent Workers", "Concurrent Refinement", "Periodic GC", "/proc/meminfo",
		// Safepoints.
		"Total time for which", "Application time", "Entering safepoint", "Leaving safepoint", "Safepoint \"",
		// The sizing policies.
		"AdaptiveSize", "PSAdaptiveSize", "UseAdaptiveSizePolicy", "avg_", "Young generation:", "Tenured generation:", "Tenuring threshold:", "GC overhead (%)",
		// CMS's statistics.
		"CMSCollector", "CMS: ", "time_until_cms", "free=", "contiguous_available=", "promotion_rate=", "cms_allocation_rate=", "occupancy=", "initiating", "Before GC:", "After GC:",
		"Statistics for ", "------", "Total Free Space", "Max   Chunk", "Number of Blocks", "Av.  Block", "Tree      Height", "size[", "demand: ",
		// G1, ZGC, Shenandoah and Epsilon.
		"Heap: ", "GC request for", "Resizeable heap", "Non-resizeable heap", "Using TLAB", "Elastic TLABs",
		"Mark stack is full", "Setting abort in", "Relocation Stall", "Heuristics ", "Cancel", "Failed to allocate", "Concurrent uncommit", "Soft Max ", "Cannot finish degeneration",
		"Degenerated GC upgrading", "Free: ", "Pacer for ", "Adaptive CSet", "Collectable Garbage", "Good progress", "Bad progress", "Immediate Garbage", "Evacuation Reserve",
		"Uncommitted ", "Consider -XX", "Min heap equals", "Shenandoah ", "Initialize Shenandoah", "Regions: ", "Humongous object threshold", "Max TLAB size", "GC threads: ", "Reference processing: ",
	) || strings.HasPrefix(line, "Using ") && strings.Contains(line, " workers ")
}
