package deflate

const (
	maxStored = 1<<16 - 1
	maxQueued = 1 << 16 // a stored block that has to wait, with its header
)

// store is level 0. Blocks go straight to the output where they are large or end
// a flush; the rest gathers in the window. It reports what compress does.
func (s *Stream) store(flush Flush) bool {
	in := s.in
	s.storeDirectly(flush)
	s.remember(in[:len(in)-len(s.in)])
	if s.stage == closing || flush != NoFlush && flush != Finish && len(s.in) == 0 && !s.holdsInput() {
		return true
	}
	if len(s.in) > 2*windowSize-s.end && s.blockStart >= windowSize {
		s.slideText()
		s.lag++
	}
	s.keep(s.consume(min(len(s.in), 2*windowSize-s.end)))
	held := s.end - s.blockStart
	n := min(held, maxQueued-s.storedHeaderSize())
	all := len(s.in) == 0 && n == held
	if held >= windowSize || all && (flush == Finish || flush != NoFlush && held > 0) {
		if all && flush == Finish {
			s.stage = closing
		}
		s.stored(s.text[s.blockStart:s.blockStart+n], s.stage == closing)
		s.blockStart += n
		s.drain()
	}
	return false
}

func (s *Stream) storeDirectly(flush Flush) {
	for s.stage != closing {
		held := s.end - s.blockStart
		n := min(maxStored, held+len(s.in), len(s.out)-s.storedHeaderSize())
		all := n == held+len(s.in)
		if endsFlush := all && (flush == Finish || flush != NoFlush && n > 0); n < windowSize && !endsFlush {
			return
		}
		if all && flush == Finish {
			s.stage = closing
		}
		s.storedHeader(n, s.stage == closing)
		s.drain()
		old := copy(s.out[:n], s.text[s.blockStart:s.end])
		copy(s.out[old:], s.consume(n-old))
		s.blockStart, s.out = s.blockStart+old, s.out[n:]
	}
}

// remember puts what went past the window into it, in case the level changes.
func (w *window) remember(sent []byte) {
	switch {
	case len(sent) == 0:
		return
	case len(sent) >= windowSize:
		sent = sent[len(sent)-windowSize:]
		w.end, w.unchained, w.lag = 0, 0, 2
	case len(sent) >= 2*windowSize-w.end:
		w.slideText()
		w.lag++
	}
	w.keep(sent)
	w.blockStart = w.end
}

// keep adds text without parsing it.
func (w *window) keep(text []byte) {
	w.end += copy(w.text[w.end:], text)
	w.written = max(w.written, w.end)
	w.pos, w.unchained = w.end, min(w.unchained+len(text), windowSize)
}
