package deflate

// An effort bounds the search of one level.
type effort struct {
	good   int // to beat a match this long, only a quarter of the tries are made
	long   int // greedy: the inside of a longer match is not chained; lazy: one this long is taken at once
	enough int // a match this long ends the search
	tries  int
}

var efforts = [...]effort{
	1: {4, 4, 8, 4}, {4, 5, 16, 8}, {4, 6, 32, 32},
	4: {4, 4, 16, 16}, {8, 16, 32, 32}, {8, 16, 128, 128}, {8, 32, 128, 256}, {32, 128, 258, 1024}, {32, 258, 258, 4096},
}

type method int

const (
	stored method = iota
	greedy        // takes each match that it finds
	lazy          // first looks for a longer one at the next byte
)

func methodOf(level int) method {
	switch {
	case level == 0:
		return stored
	case level < 4:
		return greedy
	}
	return lazy
}

// A parser is what the methods remember from one byte to the next. Between
// blocks both lengths are under minMatch, and are handed on for the sake of invariant 1.
type parser struct {
	length, distance int  // of the match at the byte before
	toBeat           int  // what the last search began with
	deferred         bool // the byte before is in no symbol yet
}

func newParser() parser { return parser{length: minMatch - 1, toBeat: minMatch - 1} }

// compress reports whether all the input is in blocks, as a flush wants, with room left.
func (s *Stream) compress(flush Flush) bool {
	if s.Level == 0 {
		return s.store(flush)
	}
	parse, wanted := (*Stream).parseLazily, margin
	if s.Strategy == HuffmanOnly {
		parse, wanted = (*Stream).parseLiterals, 1
	} else if methodOf(s.Level) == greedy {
		parse = (*Stream).parseGreedily
	}
	for {
		if s.end-s.pos < wanted {
			s.consume(s.fill(s.in))
			if s.end-s.pos < wanted && flush == NoFlush {
				return false
			} else if s.pos == s.end {
				break
			}
		}
		// Near the end it goes by single steps, since each may be the one at which the window slides.
		if !parse(s, max(s.end-wanted, s.pos)) {
			return false
		}
	}
	if s.deferred {
		s.block.literal(s.text[s.pos-1])
		s.deferred = false
	}
	if s.unchained = min(s.pos, minMatch-1); s.Strategy == HuffmanOnly {
		s.unchained = 0
	}
	if flush == Finish {
		s.stage = closing
	} else if s.block.count == 0 {
		return true
	}
	return s.endBlock(s.pos)
}

// endBlock writes the block, which goes up to a position, and reports whether room is left.
func (s *Stream) endBlock(end int) bool {
	var text []byte
	if s.blockStart >= 0 {
		text = s.text[s.blockStart:end]
	}
	s.block.write(&s.bitWriter, text, s.stage == closing)
	s.blockStart = end
	return s.drain()
}

// The parsers go on while they are at last or before it. They return false if they ran out of room.

func (s *Stream) parseLiterals(last int) bool {
	s.length = 0
	for s.pos <= last {
		run := s.text[s.pos:min(last+1, s.pos+maxSymbols-s.block.count)]
		for _, c := range run {
			s.block.literal(c)
		}
		if s.pos += len(run); s.block.full() && !s.endBlock(s.pos) {
			return false
		}
	}
	return true
}

func (s *Stream) parseGreedily(last int) bool {
	t, e := s.tables, &efforts[s.Level]
	pos, lastChained := t.pos, t.end-minMatch
	for pos <= last {
		distance := 0
		if pos <= lastChained {
			if candidate := t.chain(pos); candidate != 0 && pos-candidate <= maxDistance {
				s.length, distance = t.longest(pos, candidate, s.toBeat, e)
			}
		}
		if distance == 0 {
			t.block.literal(t.text[uint16(pos)])
			pos++
		} else {
			t.block.match(s.length, distance)
			next := pos + s.length
			if s.length <= e.long && next <= lastChained {
				for pos++; pos < next; pos++ {
					t.chain(pos)
				}
			}
			pos, s.length = next, 0
		}
		if t.block.full() && !s.endBlock(pos) {
			t.pos = pos
			return false
		}
	}
	t.pos = pos
	return true
}

func (s *Stream) parseLazily(last int) (room bool) {
	const farForThree, shortestFiltered = 4096, 6
	t, e := s.tables, &efforts[s.Level]
	pos, lastChained := t.pos, t.end-minMatch
	room = true
	for pos <= last && room {
		length, distance := minMatch-1, 0
		s.toBeat = s.length
		if pos <= lastChained {
			if candidate := t.chain(pos); candidate != 0 && s.length < e.long && pos-candidate <= maxDistance {
				length, distance = t.longest(pos, candidate, s.length, e)
				if length < shortestFiltered && s.Strategy == Filtered || length == minMatch && distance > farForThree {
					length = minMatch - 1
				}
			}
		}
		if s.length >= minMatch && length <= s.length {
			t.block.match(s.length, s.distance)
			next := pos - 1 + s.length
			for inside := pos + 1; inside < min(next, lastChained+1); inside++ {
				t.chain(inside)
			}
			pos, s.parser = next, parser{length: minMatch - 1}
			room = !t.block.full() || s.endBlock(pos)
			continue
		}
		if s.deferred {
			t.block.literal(t.text[uint16(pos-1)])
			if t.block.full() {
				s.endBlock(pos)
			}
			room = len(s.out) > 0
		}
		pos, s.length, s.distance, s.deferred = pos+1, length, distance, true
	}
	t.pos = pos
	return room
}
