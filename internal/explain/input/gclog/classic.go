package gclog

import (
	"cmp"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/record/recording"
)

// maxDepth is more than HotSpot nests.
const maxDepth = 8

// JDK 8 writes a pause as nested brackets, bit by bit while it runs. So a pause may span
// lines, with other threads' brackets and the program's output in the middle.
type brackets struct {
	open  []bracket
	cycle *event // the last
}

// A bracket is one that has not been closed.
type bracket struct {
	name    string // "" for one of no interest
	title   string // its text up to the next bracket
	stamp   stamp
	change  change
	youngAt time.Duration // how long the young generation's part took
	inner   time.Duration // the pauses within it
	pause   *event        // the one that it is, or is a part of
	isPause bool
}

// classicLine reports whether it knows a line of -XX:+PrintGC and its kin.
func (s *stream) classicLine(line string) bool {
	b := &s.brackets
	if len(b.open) == 0 {
		if s.classicHeader(line) || s.afterword(unstamped(line)) {
			return true
		}
		if !strings.Contains(line, "[") || !holdsRecord(line) {
			return s.aside(line)
		}
	} else if !strings.Contains(line, "]") && !holdsRecord(line) && s.aside(line) {
		return true
	}
	known := false
	for rest := line; ; {
		i := indexBracket(rest)
		if i < 0 {
			known = s.text(rest) || known
			break
		}
		text, opens := rest[:i], rest[i] == '['
		known = s.text(text) || known
		if rest = rest[i+1:]; !opens {
			known = s.closeBracket(text) || known
		} else if !strings.HasPrefix(rest, "0x") { // a range of addresses may end in a parenthesis
			known = s.openBracket(stampAtEnd(text), rest) || known
		}
	}
	for n := len(b.open); n > 0 && b.open[n-1].name == ""; n-- { // the program's, or a table's
		b.open = b.open[:n-1]
	}
	return known || s.aside(line)
}

// indexBracket is strings.IndexAny without the table that it builds at each call.
func indexBracket(s string) int {
	for i := range len(s) {
		if s[i] == '[' || s[i] == ']' {
			return i
		}
	}
	return -1
}

func holdsRecord(line string) bool {
	for _, mark := range [...]string{"[GC", "[Full GC", "CMS-concurrent", "[G1Ergonomics", "[Pause ", "[Concurrent "} {
		if strings.Contains(line, mark) {
			return true
		}
	}
	return false
}

func (s *stream) classicHeader(line string) bool {
	switch {
	case hasAnyPrefix(line, "Java HotSpot(TM) ", "OpenJDK ") && strings.Contains(line, " JRE ("):
		if !s.rotated {
			s.header()
			s.started = true
		}
		_, version, _ := strings.Cut(line, " JRE ")
		s.version, _ = parenthesis(version)
		s.rotated, s.classic = false, true
	case strings.HasPrefix(line, "CommandLine flags: "):
		s.flags, s.classic = nil, true
		for _, flag := range strings.Fields(line) {
			// Those with a text, such as OnError, may hold a secret.
			name, value, valued := strings.Cut(flag, "=")
			n, rest, isNumber := amount(value)
			if strings.HasPrefix(flag, "-XX:") && (!valued || isNumber && rest == "") {
				s.flags = append(s.flags, flag)
			}
			switch name {
			case "-XX:MaxHeapSize":
				s.maxHeap = n
			case "-XX:G1HeapRegionSize":
				s.regionSize = n
			case "-XX:+UseConcMarkSweepGC":
				s.collector = cms
			default:
				s.recognise(collectorNamed(strings.TrimSuffix(strings.TrimPrefix(name, "-XX:+Use"), "GC")))
			}
		}
	case len(line) > 20 && isDigit(line[0]) && strings.HasPrefix(line[19:], " GC log file "):
		s.rotated = true
	default:
		return false
	}
	return true
}

// afterword reads the indented lines that follow a pause of G1's.
func (s *stream) afterword(line string) bool {
	text := strings.TrimLeft(line, " ")
	if !s.classic || len(text) == len(line) || text == "" {
		return false
	}
	e := s.latest
	switch _, heap, _ := changeIn(strings.TrimPrefix(text, "[")); {
	case e == nil:
	case strings.HasPrefix(text, "[Eden: "):
		s.recognise(g1)
		d := e.details()
		d.eden, d.survivor, d.metaspace = changeAfter(text, "Eden: "), changeAfter(text, "Survivors: "), changeAfter(text, "Metaspace: ")
		if heap := changeAfter(text, "Heap: "); heap.known {
			e.heap = heap
		}
		return true
	case heap.known && !e.heap.known && !strings.Contains(text, ":"):
		e.heap = heap
		return true
	}
	const tableIndent = 5
	return (text[0] == '[' || len(line)-len(text) >= tableIndent && s.collector == g1) && !holdsRecord(text) || strings.HasPrefix(text, "[GC Worker")
}

func unstamped(line string) string {
	for isDate(line) || line != "" && (isDigit(line[0]) || line[0] == '#') {
		word, rest, ok := strings.Cut(line, ": ")
		if !ok || strings.Contains(word, " ") {
			break
		}
		line = rest
	}
	return line
}

// aside reads a line that is no part of a pause's brackets, or one of a unified log without decorators.
func (s *stream) aside(line string) bool {
	line = unstamped(line)
	return s.unnumbered(line) || s.collector == shenandoah && isStatistic(line)
}

// isStatistic reports whether a line is of the tables and their legends that Shenandoah prints.
func isStatistic(line string) bool {
	return strings.HasPrefix(line, " ") || strings.HasSuffix(line, " us") || strings.Contains(line, "(lvls, us") || strings.Contains(line, "[Metaspace: ") ||
		hasAnyPrefix(line, "All times are", "all workers.", "Allocation pacing", "GC STATISTICS", "Status: ", "Reserved region", "Collection set:", "Under allocation pressure",
			"under stop-the-world", "tune GC heuristics", "to avoid Degenerated", "ALLOCATION TRACING")
}

// stampAtEnd reads what precedes a bracket: 2022-08-17T16:20:47.680+0800: 2.464: #3:
func stampAtEnd(text string) (s stamp) {
	text, ok := strings.CutSuffix(text, ": ")
	if _, head, isNumber := numberBefore(text); ok && isNumber && strings.HasSuffix(head, "#") {
		text, ok = strings.CutSuffix(head[:len(head)-1], ": ")
	}
	if n, head, isNumber := numberBefore(text); ok && isNumber && strings.ContainsAny(text[len(head):], ".,") {
		s.uptime, s.hasUptime = scaled(n, time.Second), true
		text, ok = strings.CutSuffix(head, ": ")
	}
	if date := text[max(len(text)-len(dateLayout), 0):]; ok && isDate(date) {
		s.date = date
	}
	return s
}

func (s *stream) openBracket(at stamp, rest string) (known bool) {
	b := &s.brackets
	next := bracket{stamp: at, title: rest}
	if i := indexBracket(rest); i >= 0 {
		next.title = rest[:i]
	}
	switch title := strings.TrimPrefix(next.title, "AS"); {
	case hasAnyPrefix(title, "GC concurrent-", "CMS-concurrent-", "Concurrent "):
		s.classic, known = true, true
		s.classicPhase(at, title)
	case hasAnyPrefix(title, "GC ref-proc", "GC Worker"):
	case hasAnyPrefix(title, "GC", "Full GC", "Pause "):
		// Only CMS's remark holds another pause.
		if len(b.open) > 0 && (b.open[0].pause.variant != remark || len(b.open) > 1) {
			s.abandon()
		}
		next.name, next.pause, next.isPause, s.classic, known = "GC", s.unused.one(), true, true, true
	case strings.HasPrefix(title, "G1Ergonomics"):
		s.policy(title, func() *event { return &s.pending })
		known = true
	case len(b.open) > 0:
		next.pause = b.open[len(b.open)-1].pause
		for _, name := range [...]string{"DefNew", "ParNew", "PSYoungGen", "Tenured", "ParOldGen", "PSOldGen", "Metaspace", "CMS Perm", "CMS"} {
			if strings.HasPrefix(title, name) && next.name == "" && next.pause != nil {
				next.name, known = name, true
			}
		}
		if next.pause != nil && (strings.HasPrefix(title, "YG occupancy") || strings.Contains(title, "CMS-remark")) {
			next.pause.variant = remark
		} else if next.pause != nil && strings.Contains(title, "CMS-initial-mark") {
			next.pause.variant = initialMark
		}
	}
	if len(b.open) < maxDepth && (len(b.open) > 0 || next.isPause) {
		b.open = append(b.open, next)
	}
	return known
}

// text takes what stands between two brackets.
func (s *stream) text(text string) (known bool) {
	n := len(s.brackets.open)
	if n == 0 || s.brackets.open[n-1].name == "" {
		return false
	}
	b := &s.brackets.open[n-1]
	if _, c, _ := changeIn(text); c.known && (c.capacity != 0 || !b.change.known) {
		b.change, known = c, true
	} else if used, capacity, _, ok := occupancy(strings.TrimLeft(text, " ")); ok && capacity != 0 {
		b.change = change{before: used, after: used, capacity: capacity, known: true}
	}
	for word, rest := parenthesis(text); word != ""; word, rest = parenthesis(rest) {
		switch word {
		case "promotion failed", "to-space exhausted", "to-space overflow":
			b.pause.failed, known = true, true
		case "young":
			b.pause.variant = "Normal"
		case "mixed", "partial":
			b.pause.variant = mixed
		case "initial-mark":
			b.pause.variant, known = concurrentStart, true
		case "concurrent mode failure", "concurrent mode interrupted":
			known = true
		}
	}
	if b.isPause && strings.Contains(text, "--") && !strings.Contains(text, "---") { // Parallel's sign
		b.pause.failed = true
	}
	return known
}

func (s *stream) closeBracket(text string) (known bool) {
	n := len(s.brackets.open)
	if n == 0 {
		return false
	}
	b := s.brackets.open[n-1]
	took, _, timed := timeAtEnd(text)
	if b.isPause && !timed && !strings.HasSuffix(text, ", start") {
		return false
	}
	s.brackets.open = s.brackets.open[:n-1]
	switch {
	case b.isPause && timed:
		if n > 1 {
			s.brackets.open[0].inner += took
		}
		s.classicPause(b, max(took-b.inner, 0))
	case b.name == "Metaspace":
		b.pause.details().metaspace = b.change
	case b.change.known && s.generation(b.pause.details(), b.name, b.change) && !b.pause.old.known:
		s.brackets.open[n-2].youngAt = took
	}
	return b.name != ""
}

// abandon gives up a pause whose end has not come.
func (s *stream) abandon() {
	if len(s.brackets.open) > 0 {
		s.brackets.open = s.brackets.open[:0]
		s.lose()
	}
}

// add numbers an event, as JDK 8 does not.
func (s *stream) add(e *event) *event {
	e.id, s.events = len(s.events), append(s.events, e)
	return e
}

// cycle returns the one that is under way, or a new one.
func (s *stream) cycle(begins bool) *event {
	c := s.brackets.cycle
	if begins || c == nil || c.id >= len(s.events) || s.events[c.id] != c {
		s.brackets.cycle = s.add(&event{cause: s.pending.cause})
	}
	return s.brackets.cycle
}

func (s *stream) classicPhase(now stamp, title string) {
	if strings.Contains(title, "string-deduplication") || strings.Contains(title, "uncommit") {
		return
	}
	at := s.tick(now)
	_, heap, _ := changeIn(title)
	if c := s.brackets.cycle; c != nil && c.kind != "" {
		c.step("", at, 0, heap)
		c.aborted = c.aborted || strings.Contains(title, "mark-abort")
	}
}

func (s *stream) classicPause(b bracket, took time.Duration) {
	e := b.pause
	if l := s.latest; l != nil && b.stamp.hasUptime && b.stamp.uptime < l.at && e.variant != remark {
		s.endRun()
		s.classic = true
	}
	e.at, e.took, e.heap = s.tick(b.stamp), took, b.change
	title := strings.TrimPrefix(b.title, "Pause ")
	switch {
	case e.variant == initialMark || e.variant == remark:
		s.recognise(cms)
		s.cycleStep(s.cycle(e.variant == initialMark), e.variant, e.at, took, e.heap)
	case hasAnyPrefix(title, "GC remark", "GC cleanup"):
		s.recognise(g1)
		s.cycleStep(s.cycle(false), strings.TrimRight(title[len("GC "):min(len(title), len("GC cleanup"))], " ,"), e.at, took, e.heap)
	case hasAnyPrefix(title, "Init ", "Final "):
		name, _, _ := strings.Cut(title, ",")
		name, _, _ = changeIn(name)
		s.cycleStep(s.cycle(strings.HasPrefix(title, "Init Mark")), strings.TrimSpace(name), e.at, took, e.heap)
	case strings.HasPrefix(title, "Degenerated"):
		s.describe(e, title)
		s.pauseEnded(s.add(e))
	default:
		s.classicCollection(e, title, b.youngAt)
	}
}

func (s *stream) classicCollection(e *event, title string, youngTook time.Duration) {
	if cause, _ := parenthesis(title); cause != "" && cause[0] >= 'A' && cause[0] <= 'Z' {
		e.cause = s.name(cause)
		s.recogniseCause(cause)
	}
	if e.kind = recording.Young; strings.HasPrefix(title, "Full") {
		e.kind = recording.Full
	} else if strings.HasPrefix(title, "GC pause") {
		s.recognise(g1)
	}
	if d, heap := e.detail, e.heap; d != nil && heap.known {
		if e.kind == recording.Young && d.young.known && d.old.known { // a full collection has followed in the same pause
			young := &event{kind: recording.Young, cause: e.cause, at: e.at, took: min(youngTook, e.took), failed: e.failed, heap: heap, detail: &detail{young: d.young}}
			young.heap.after = d.young.after + d.old.before
			young.old = rest(young.heap, d.young)
			s.pauseEnded(s.add(young))
			e.kind, e.failed, e.at, e.took, e.heap.before = recording.Full, false, e.at+young.took, e.took-young.took, young.heap.after
			e.cause, d.young = cmp.Or(e.cause, allocationFailure), change{}
		}
		if !d.young.known && d.old.known {
			d.young = rest(e.heap, d.old)
		} else if d.young.known && !d.old.known {
			d.old = rest(e.heap, d.young)
		}
	}
	if s.pauseEnded(s.add(e)); e.variant == concurrentStart {
		s.cycle(true).begin(e.at + e.took)
	}
}

// rest returns the change of the heap without one generation.
func rest(heap, part change) change {
	return change{before: minus(heap.before, part.before), after: minus(heap.after, part.after), capacity: minus(heap.capacity, part.capacity), known: true}
}
