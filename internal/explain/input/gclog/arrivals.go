package gclog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/record/recording"
)

const (
	// archived bounds the objects that JDK 18 and later load into old as they start.
	archived = 2 << 20
	// roundedOff is the error of a difference of figures in K.
	roundedOff = 2 << 10
	// The ends of buffers take up to this share of a space.
	fullShare = 8
)

type arrivals []recording.Arrival

func (list *arrivals) add(a recording.Arrival) {
	if a.Bytes > 0 {
		*list = append(*list, a)
	}
}

// bornInOld explains old's growth between two collections, to so many bytes. Previous is nil at the VM's start.
func (r *run) bornInOld(previous *event, old uint64) (list arrivals) {
	a := recording.Arrival{Word: recording.Unknown, Born: true}
	switch {
	case r.collector != serial && r.collector != parallel:
	case previous != nil && previous.split():
		a.Bytes = minus(old, previous.old.after)
	case previous == nil && r.started && (old > archived || r.jdk() > 0 && r.jdk() < 18):
		a.Bytes = old
	}
	tight := previous != nil && previous.kind == recording.Full && previous.split() && previous.young.after > 0
	switch {
	case tight:
	case r.collector == parallel && (previous == nil || a.Bytes >= leastEden(previous)/2):
		a.Word = recording.HalfOfEden
	case slices.ContainsFunc(r.flags, func(flag string) bool { return strings.HasPrefix(flag, "-XX:PretenureSizeThreshold=") }):
		a.Word = recording.Pretenured
	}
	if a.Bytes > roundedOff {
		list.add(a)
	}
	return list
}

// leastEden bounds eden's capacity after a collection: a survivor space is never larger.
func leastEden(e *event) uint64 { return cmp.Or(e.eden.capacity, e.young.capacity/2) }

// arrivals returns what reached old in a collection, and since the one before. Ages are the last that were logged.
func (r *run) arrivals(e, previous *event, ages *recording.Ages) (list arrivals) {
	if !e.split() {
		return nil
	}
	if !e.rough || e.kind == recording.Young {
		list = r.bornInOld(previous, e.old.before)
	}
	promoted := minus(e.old.after, e.old.before)
	if e.inRegions {
		if previous != nil && previous.split() || e.id == 0 {
			kept := uint64(0)
			if previous != nil {
				kept = previous.humongous.after
			}
			list.add(recording.Arrival{Word: recording.Humongous, Bytes: minus(e.humongous.before, kept) * r.regionSize, Born: true})
		}
		promoted = e.promoted
	}
	switch {
	case e.kind == recording.Full:
		if !e.rough {
			list.add(recording.Arrival{Word: recording.FullCollection, Bytes: promoted})
		}
	case e.failed && r.collector == g1:
		list.add(recording.Arrival{Word: recording.EvacuationFailed, Bytes: promoted})
	case e.failed || e.rough || e.variant == mixed || r.collector == cms:
		list.add(recording.Arrival{Word: recording.Unknown, Bytes: promoted})
	default:
		list = append(list, r.tenured(e, previous, promoted, ages)...)
	}
	return list
}

// mayHaveOverflowed reports whether a young collection left the survivor space nearly full.
func (r *run) mayHaveOverflowed(e *event, ages *recording.Ages) bool {
	room := e.survivor.capacity
	if r.classic || room == 0 {
		if room = ages.Desired; r.collector != parallel { // which desires all of it
			room *= 2
		}
	}
	return e.young.after >= room-room/fullShare
}

// tenured divides what a young collection promoted. Only what was in the survivor
// space has an age, so all beyond that has overflowed.
func (r *run) tenured(e, previous *event, promoted uint64, ages *recording.Ages) (list arrivals) {
	aged, known := e.survivor.before, e.survivor.known
	if !known && previous != nil && previous.split() {
		aged, known = previous.young.after, true
	}
	byAge := recording.Arrival{Word: recording.Unknown, Bytes: promoted}
	if !known && e.id > 0 {
		list.add(byAge)
		return list
	}
	threshold := ages
	if r.collector == g1 { // which sets it as a collection begins
		threshold = e.ages
	}
	if threshold != nil {
		switch byAge.Threshold = threshold.Threshold; {
		case threshold.Threshold >= threshold.MaxThreshold:
			byAge.Word = recording.MaxAge
		case r.collector == parallel:
			byAge.Word = recording.AdaptiveAge
		default:
			byAge.Word = recording.DynamicAge
		}
		if ages != nil && ages.Bytes != nil && threshold.Threshold > 0 {
			aged = 0
			for _, bytes := range ages.Bytes[min(threshold.Threshold-1, len(ages.Bytes)):] {
				aged += bytes
			}
		} else if threshold.Threshold > 0 && r.mayHaveOverflowed(e, threshold) {
			byAge.Word = recording.Unknown
		}
	}
	// Buffers that are not filled count as promoted, and G1's figures are whole regions.
	slack := promoted / fullShare
	if r.collector == g1 {
		slack += 2 * max(r.regionSize, e.heap.capacity/2048, 1<<20)
	}
	if e.young.after > 0 && promoted > aged+slack {
		byAge.Bytes = aged
		list.add(recording.Arrival{Word: recording.SurvivorOverflow, Bytes: promoted - aged})
	} else if aged == 0 && (threshold == nil || threshold.Threshold > 0) {
		byAge.Word = recording.Unknown
	}
	list.add(byAge)
	return list
}
