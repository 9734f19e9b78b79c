package recorder

// A trace is due at the first firstTraces collections of each kind, and then at
// doubling intervals. It is put off if one as large as the last would take the
// traces beyond freeVisits objects and one for every birthsPerVisit born. That
// bounds their share of the run without a clock.
const (
	firstTraces    = 8
	freeVisits     = 750_000
	birthsPerVisit = 64
)

type schedule struct {
	kinds         map[string]*series
	born, visited uint64
	lastVisited   uint64
	traced        bool // the collection in progress is
	errors        int  // OutOfMemoryErrors so far
	ended         bool // the end has been traced
	exiting       bool // and nothing can carry the program on
}

type series struct{ seen, next int }

func (s *schedule) earn(born uint64) { s.born += born }

// due counts a collection, and reports whether to trace at it.
func (r *Recorder) due(kind string) bool {
	if r.kinds == nil {
		r.kinds = map[string]*series{}
	}
	if r.kinds[kind] == nil {
		r.kinds[kind] = new(series)
	}
	s := r.kinds[kind]
	s.seen++
	if r.isOver() || r.options.TalliesOnly || s.seen < s.next || r.visited+r.lastVisited > freeVisits+r.born/birthsPerVisit {
		return false
	}
	if s.seen >= firstTraces {
		s.next = 2 * s.seen
	}
	return true
}
