package gclog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// unified reports whether it knows a line of -Xlog.
func (s *stream) unified(d decorated) bool {
	rest, numbered := strings.CutPrefix(d.message, "GC(")
	if !numbered {
		// The level info of the tag gc alone is where a collection is told, so nothing there may go unseen.
		known := s.unnumbered(d.message) || d.tags != "" && d.tags != "gc" || d.sure && (d.verbose || d.tags == "")
		if known {
			s.tick(d.stamp)
		} else if d.tags == "gc" && strings.Contains(d.message, "Pause") {
			s.lose()
		}
		return known
	}
	n, message, ok := amount(rest)
	message, closed := strings.CutPrefix(message, ")")
	if !ok || !closed || n >= 1<<32 {
		return false
	}
	id := int(n)
	if message = strings.TrimPrefix(message, " "); hasAnyPrefix(message, "Y: ", "O: ", "y: ") { // ZGC's generations
		message = message[3:]
	}
	switch {
	case d.verbose || strings.HasPrefix(message, " "):
		s.policy(message, func() *event { return s.event(id) })
	case strings.HasPrefix(message, "Pause "):
		return s.pause(id, d, message)
	case hasAnyPrefix(message, "Concurrent ", "Mark Cycle ("):
		s.concurrent(id, d.stamp, message)
	case hasAnyPrefix(message, "Garbage Collection (", "Major Collection (", "Minor Collection ("):
		s.zCycle(id, d.stamp, message)
	default:
		known := s.space(id, message) || s.policy(message, func() *event { return s.event(id) })
		return known || d.tags != "gc" || isChatter(message)
	}
	return true
}

// overlap is how many collections back a cycle's lines are looked for, besides the last cycle.
const overlap = 4

// event returns that of a number, which it adds if it is new.
func (s *stream) event(id int) *event {
	n := len(s.events)
	for _, e := range slices.Backward(s.events[max(n-overlap, 0):]) {
		if e.id == id {
			return e
		}
	}
	if n > 0 && id < s.events[n-1].id { // a long cycle's
		if i, found := slices.BinarySearchFunc(s.events, id, func(e *event, id int) int { return cmp.Compare(e.id, id) }); found {
			return s.events[i]
		}
		for _, e := range s.events[:min(n, overlap)] { // that began before the log does
			if e.id == id {
				return e
			}
		}
	}
	e := s.unused.one()
	e.id, s.events = id, append(s.events, e)
	return e
}

func (s *stream) pause(id int, d decorated, message string) bool {
	name := message[len("Pause "):]
	stopsAll := hasAnyPrefix(name, "Young", "Full", "Mixed", "Initial Mark (G1", "Initial Mark (Meta", "Degenerated", "Count")
	// JDK 11 ends a young collection after the full one that it led to.
	if l := s.latest; stopsAll && l != nil && (id < l.id-1 || id < l.id && l.kind != recording.Full || id == l.id && s.collector != shenandoah) {
		s.endRun()
	}
	now := s.tick(d.stamp)
	took, name, ended := timeAtEnd(name)
	name, heap, _ := changeIn(name)
	if !ended || stopsAll && !heap.known {
		begins := !ended && d.tags != "gc" && !strings.ContainsAny(message[len(message)-1:], "0123456789-m") && !strings.Contains(message, "->")
		if !begins {
			s.lose()
			s.unended = tally{}
		} else if s.unended = (tally{1, *s.place}); stopsAll {
			s.event(id)
		}
		return begins
	}
	s.unended = tally{}
	e, at := s.event(id), max(now-took, 0)
	if !stopsAll || e.kind != "" {
		s.cycleStep(e, strings.TrimSpace(name), at, took, heap)
		return true
	}
	e.kind, e.at, e.took, e.heap = recording.Young, at, took, heap
	s.describe(e, name)
	if full := s.latest; full != nil && full.id > id {
		e.took, e.heap.after = max(took-full.took, 0), full.heap.before
		full.detail, e.detail = e.detail, nil // as later JDKs write it
		return true
	}
	s.pauseEnded(e)
	return true
}

// describe reads a title such as Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure).
func (s *stream) describe(e *event, title string) {
	switch {
	case strings.HasPrefix(title, "Full"):
		e.kind = recording.Full
	case strings.HasPrefix(title, "Degenerated"):
		e.kind, e.cause, e.variant = recording.Full, allocationFailure, "Degenerated"
		s.recognise(shenandoah)
		return
	case strings.HasPrefix(title, "Count"):
		e.kind = recording.Count
	case strings.HasPrefix(title, "Mixed"):
		e.variant = mixed
	case strings.HasPrefix(title, "Initial Mark"):
		e.variant = concurrentStart
	}
	for word, rest := parenthesis(title); word != ""; word, rest = parenthesis(rest) {
		switch {
		case word == "Normal" || word == concurrentStart || word == "Prepare Mixed" || word == mixed || word == "Concurrent End":
			e.variant = s.name(word)
			s.recognise(g1)
		case strings.HasPrefix(word, "Evacuation Failure"):
			e.failed = word != "Evacuation Failure: Pinned" // which is no lack of room
		default:
			e.cause = s.name(word)
		}
	}
	s.recogniseCause(e.cause)
}

func (s *stream) recogniseCause(cause string) {
	if strings.HasPrefix(cause, "G1 ") {
		s.recognise(g1)
	} else if cause == "Ergonomics" {
		s.recognise(parallel)
	}
}

// cycleStep adds a pause to a cycle.
func (s *stream) cycleStep(e *event, name string, at, took time.Duration, heap change) {
	switch {
	case name == "Initial Mark":
		s.recognise(cms)
	case hasAnyPrefix(name, "Init ", "Final "):
		s.recognise(shenandoah)
	case hasAnyPrefix(name, "Mark ", "Relocate "):
		s.recognise(zgc)
	}
	s.swept += minus(heap.before, heap.after)
	name, _, _ = strings.Cut(name, " (")
	e.step(s.name(strings.ToLower(name)), at, took, heap)
}

func (s *stream) concurrent(id int, now stamp, message string) {
	at := s.tick(now)
	took, title, _ := timeAtEnd(message)
	_, heap, _ := changeIn(title)
	if e := s.event(id); e.kind == "" || e.kind == recording.Cycle {
		e.step("", max(at-took, 0), took, heap)
		if strings.HasPrefix(title, "Concurrent Undo") {
			e.note(world.FigureUndone, 1)
		} else if hasAnyPrefix(title, "Concurrent Mark Cycle ", "Concurrent Cycle ") {
			e.aborted = !e.hasStep(recording.StepCleanup) && s.latest != nil && s.latest.id > id
		} else if strings.HasPrefix(title, "Mark Cycle") {
			cause, _ := parenthesis(title)
			e.cause = s.name(cause)
		}
		if e.cause == "" && s.pending.cause != "" {
			e.cause, s.pending.cause = s.pending.cause, ""
		}
	}
}

func (s *stream) zCycle(id int, now stamp, message string) {
	s.recognise(zgc)
	e, at := s.event(id), s.tick(now)
	cause, rest := parenthesis(message)
	_, heap, _ := changeIn(rest)
	e.step("", at, 0, heap)
	if e.cause, e.aborted = s.name(cause), strings.HasSuffix(rest, "Aborted"); strings.HasPrefix(message, "Minor") {
		e.variant = minor
	}
}

// space reads a line such as Tenured: 0K(21888K)->6775K(21888K).
func (s *stream) space(id int, message string) bool {
	name, figures, _ := strings.Cut(message, ": ")
	if name == "Max Capacity" {
		s.maxHeap, _, _ = amount(figures)
	}
	c, rest := changeAt(figures)
	if !c.known {
		return false
	}
	d := s.event(id).details()
	switch name {
	case "Eden regions":
		d.eden, d.inRegions = c, true
		s.recognise(g1)
	case "Survivor regions":
		d.survivor = c
	case "Old regions":
		d.old = c
	case "Humongous regions":
		d.humongous = c
	case "Metaspace":
		d.metaspace = c
	default:
		if s.generation(d, name, c) && rest != "" {
			d.eden, d.survivor = changeAfter(rest, "Eden: "), changeAfter(rest, "From: ")
		}
	}
	return true
}

// generation takes the figures of a generation by its name, and reports whether it is one.
func (s *stream) generation(d *detail, name string, c change) bool {
	switch name {
	case "DefNew":
		d.young = c
		s.recognise(serial)
	case "ParNew":
		d.young = c
		s.recognise(cms)
	case "PSYoungGen":
		d.young = c
		s.recognise(parallel)
	case "Tenured":
		d.old = c
		s.recognise(serial)
	case "ParOldGen", "PSOldGen":
		d.old = c
	case "CMS":
		d.old = c
		s.recognise(cms)
	default:
		return false
	}
	return true
}

// unnumbered reads the lines that belong to no collection.
func (s *stream) unnumbered(message string) bool {
	name, value, _ := strings.Cut(message, ": ")
	size, _, isSize := amount(value)
	switch {
	case strings.HasPrefix(message, "Using ") && collectorNamed(message[len("Using "):]) != "":
		if s.header(); s.started {
			s.endRun()
		}
		s.collector, s.started = collectorNamed(message[len("Using "):]), true
	case name == "Version" && isSize && (strings.HasSuffix(value, "(release)") || strings.HasSuffix(value, "debug)")):
		s.header()
		s.version, _, _ = strings.Cut(value, " ")
	case (name == "Heap Max Capacity" || name == "Max Capacity") && isSize:
		s.header()
		s.maxHeap = size
	case strings.EqualFold(name, "Heap Region Size") && isSize:
		s.header()
		s.regionSize = size
	case name == "Heap address":
		s.header()
		megabytes, _ := amountAfter(value, "size: ")
		s.maxHeap = min(megabytes, maxFigure>>20) << 20
	case name == "Trigger":
		if s.pending.cause = ""; strings.Contains(value, systemGC) {
			s.pending.cause = systemGC
		} else if strings.HasPrefix(value, metadataThreshold) {
			s.pending.cause = metadataThreshold
		}
	case strings.HasPrefix(message, "Allocation Stall ("):
		took, _, _ := timeAtEnd(message)
		s.stalls, s.stalled = s.stalls+1, s.stalled+took
	case strings.HasPrefix(message, "Out Of Memory ("):
		s.outOfMemory("java.lang.OutOfMemoryError: Java heap space")
	case strings.HasPrefix(message, "Attempting "):
		s.pending.clearsSoft = strings.HasPrefix(message, "Attempting maxim")
		return strings.Contains(message, "compaction")
	default:
		return s.heapLine(message) || s.policy(message, func() *event { return &s.pending }) || isChatter(message)
	}
	return true
}

func collectorNamed(name string) string {
	switch name {
	case "Concurrent Mark Sweep":
		return cms
	case "The Z Garbage Collector":
		return zgc
	case shenandoah:
		return shenandoah
	}
	for _, d := range core.Descriptions() {
		if d.Title == name {
			return name
		}
	}
	return ""
}
