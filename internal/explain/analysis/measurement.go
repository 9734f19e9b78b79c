package analysis

import (
	"slices"
	"time"

	"github.com/tenure/tenure/internal/record/recording"
)

// A measurement is an account by holder, from a trace or a look.
type measurement struct {
	*recording.Account
	trace      *recording.Trace // nil for a look
	collection int              // the one that comes next
	at         time.Duration
	moment     int              // its place among the measurements
	clock      recording.Amount // of trends

	// By holding.
	own   []bool   // it is the program's holder, or lies below one
	bytes []uint64 // the program's, with direct memory, without those below
	total []uint64 // with those below
}

func (a *analysis) measure(account *recording.Account, trace *recording.Trace, collection int, at time.Duration) {
	n := len(account.Holdings)
	if n == 0 {
		return
	}
	account = withOwnPaths(account)
	clock := account.Allocated
	if clock.Bytes -= min(account.ByAgents, clock.Bytes); len(a.measurements) > 0 { // the two are not counted at quite one moment
		clock.Bytes = max(clock.Bytes, a.measurements[len(a.measurements)-1].clock.Bytes)
	}
	m := &measurement{account, trace, collection, at, len(a.measurements), clock, make([]bool, n), make([]uint64, n), make([]uint64, n)}
	for i, h := range m.Holdings {
		if h.Path != nil {
			a.markLibraryField(h)
			a.fold(h.Path)
		}
		if m.own[i] = i > 0 && (m.own[h.Parent] || a.ownsHolder(h.Holder)); m.own[i] {
			m.bytes[i] = h.Bytes + h.Direct
			continue
		}
		for _, t := range h.Contents {
			if a.Owns(t.Group) {
				m.bytes[i] += t.Bytes
			}
		}
		if slices.ContainsFunc(h.Contents, func(t recording.Tally) bool { return a.Owns(t.Group) && a.Groups[t.Group].Class == directBuffer }) {
			m.bytes[i] += h.Direct
		}
	}
	for i, h := range slices.Backward(m.Holdings) {
		if m.total[i] += m.bytes[i]; i > 0 {
			m.total[h.Parent] += m.total[i]
		}
	}
	if trace != nil && trace.Moment == recording.AtOutOfMemory {
		a.failures = append(a.failures, len(a.measurements))
	}
	a.measurements = append(a.measurements, m)
}

// withOwnPaths copies what marking and folding change, so that a recording can be analysed again.
func withOwnPaths(account *recording.Account) *recording.Account {
	own := *account
	own.Holdings = slices.Clone(account.Holdings)
	for i, h := range own.Holdings {
		if h.Path != nil {
			own.Holdings[i].Path = &recording.Path{Kind: h.Path.Kind, Root: h.Path.Root, Steps: slices.Clone(h.Path.Steps)}
		}
	}
	return &own
}

const directBuffer = "java.nio.DirectByteBuffer"

func (a *analysis) ownsHolder(holder int) bool {
	h := a.recorded.Holders[holder]
	return h.Own && a.options.include(h.Package, h.Class)
}

func (m *measurement) point(bytes uint64) point {
	return point{moment: m.moment, clock: m.clock, bytes: bytes}
}

// when names the moment of a measurement.
func (a *analysis) when(m *measurement) string {
	switch {
	case m.trace != nil:
		return a.whenTraced(m.trace)
	case m.collection == 0:
		return a.Sprintf("after %s had been allocated", a.Size(m.Allocated.Bytes))
	}
	return a.Sprintf("after GC(%d)", m.collection-1)
}

// within reports whether a holding is another, or lies below it.
func (m *measurement) within(holding, above int) bool {
	for holding > above {
		holding = m.Holdings[holding].Parent
	}
	return holding == above
}

// held returns the bytes that the program holds strongly.
func (a *analysis) held(m *measurement) uint64 {
	bytes := m.total[0]
	for i, h := range m.Holdings {
		if i > 0 && h.Parent == 0 && a.recorded.Holders[h.Holder].Lingering() {
			bytes -= m.total[i]
		}
	}
	return bytes
}
