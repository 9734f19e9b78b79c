package inflate

const windowSize = 32 << 10

// A window is a ring of the latest output. A stream that ends within one call
// never allocates it.
type window struct {
	ring       []byte
	next, size int
}

func (w *window) reset() { w.next, w.size = 0, 0 }

func (w *window) add(p []byte) {
	if len(p) == 0 {
		return
	}
	if w.ring == nil {
		w.ring = make([]byte, windowSize)
	}
	p = p[max(0, len(p)-windowSize):]
	copy(w.ring, p[copy(w.ring[w.next:], p):])
	w.next, w.size = (w.next+len(p))%windowSize, min(windowSize, w.size+len(p))
}

// copyMatch fills out[from:to] with what lies a distance before it.
func (w *window) copyMatch(out []byte, from, to, distance int) {
	for from < to && distance > from {
		back := distance - from
		start := (w.next - back) & (windowSize - 1)
		from += copy(out[from:to], w.ring[start:min(windowSize, start+back)])
	}
	// A match that overlaps itself repeats, so each round can copy twice as much.
	for start := from - distance; from < to; {
		from += copy(out[from:to], out[start:from])
	}
}
