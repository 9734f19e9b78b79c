package deflate

import (
	"encoding/binary"
	"math/bits"
)

// The alphabets of RFC 1951.
const (
	endOfBlock    = 256
	firstLength   = 257
	literalCodes  = 286
	distanceCodes = 30
	longestCode   = 15

	repeatLast     = 16
	fewZeros       = 17
	manyZeros      = 18
	runCodes       = 19
	longestRunCode = 7
)

const maxSymbols = 1<<14 - 1

// A block gathers symbols, and counts their codes.
type block struct {
	count     int
	literals  [512]uint16 // this and the next are larger than their alphabets, so that a mask bounds an index
	distances [32]uint16
	value     [maxSymbols + 1]byte   // a literal, or a length less minMatch
	distance  [maxSymbols + 1]uint16 // 0 for a literal
}

func (b *block) reset() {
	b.count = 0
	clear(b.literals[:])
	clear(b.distances[:])
	b.literals[endOfBlock] = 1
}

func (b *block) full() bool { return b.count == maxSymbols }

func (b *block) literal(c byte) {
	i := b.count & maxSymbols
	b.value[i], b.distance[i], b.count = c, 0, i+1
	b.literals[c]++
}

func (b *block) match(length, distance int) {
	i := b.count & maxSymbols
	b.value[i], b.distance[i], b.count = byte(length-minMatch), uint16(distance), i+1
	code, _ := lengthCode(uint(length - minMatch))
	b.literals[code%512]++
	code, _ = distanceCode(uint(distance - 1))
	b.distances[code%32]++
}

// lengthCode takes a length less minMatch, of which so many low bits follow the code.
func lengthCode(n uint) (code, extra uint) {
	if n == maxMatch-minMatch {
		return literalCodes - 1, 0
	}
	extra = uint(bits.Len(n|4) - 3)
	return firstLength + 4*extra + n>>(extra%64), extra
}

// distanceCode does the same for a distance less 1.
func distanceCode(n uint) (code, extra uint) {
	extra = uint(bits.Len(n|2) - 2)
	return 2*extra + n>>(extra%64), extra
}

// extraBits counts those that follow the block's codes.
func (b *block) extraBits() (n int) {
	for i, count := range b.literals[firstLength : literalCodes-1] {
		n += int(count) * max(i/4-1, 0)
	}
	for i, count := range b.distances {
		n += int(count) * max(i/2-1, 0)
	}
	return n
}

// write writes the block in its shortest form, and starts the next. Text is nil if it is gone.
func (b *block) write(w *bitWriter, text []byte, last bool) {
	var literals, distances, fixedLiterals, fixedDistances code
	literals.fit(b.literals[:literalCodes], longestCode)
	distances.fit(b.distances[:distanceCodes], longestCode)
	fixedLiterals.repeat(8, 144).repeat(9, 112).repeat(7, 24).repeat(8, 8)
	fixedDistances.repeat(5, distanceCodes)
	var h header
	h.describe(&literals, &distances)

	extra := b.extraBits()
	size := func(literals, distances *code, header int) int {
		return (3 + header + literals.cost(b.literals[:]) + distances.cost(b.distances[:]) + extra + 7) / 8
	}
	fixed, dynamic := size(&fixedLiterals, &fixedDistances, 0), size(&literals, &distances, h.cost)
	w.reserve(min(fixed, dynamic))
	switch {
	case text != nil && len(text)+4 <= min(fixed, dynamic):
		w.stored(text, last)
	case fixed <= dynamic:
		w.blockHeader(fixedForm, last)
		b.writeSymbols(w, &fixedLiterals, &fixedDistances)
	default:
		w.blockHeader(dynamicForm, last)
		h.write(w, literals.size, distances.size)
		b.writeSymbols(w, &literals, &distances)
	}
	if last {
		w.align()
	}
	b.reset()
}

// writeSymbols needs the room to have been reserved. A symbol has at most 48 bits.
func (b *block) writeSymbols(w *bitWriter, literals, distances *code) {
	literals.assign()
	distances.assign()
	room, at, pending, used := w.queue[:cap(w.queue)], len(w.queue), w.bits, w.used
	for i, value := range b.value[:b.count] {
		if b.distance[i] == 0 {
			pending |= uint64(literals.word[value]) << (used % 64)
			used += uint(literals.width[value])
		} else {
			symbol, extra := lengthCode(uint(value))
			word, width := literals.with(symbol, uint(value), extra)
			pending, used = pending|word<<(used%64), used+width
			n := uint(b.distance[i] - 1)
			symbol, extra = distanceCode(n)
			word, width = distances.with(symbol, n, extra)
			pending, used = pending|word<<(used%64), used+width
		}
		binary.LittleEndian.PutUint64(room[at:at+8], pending)
		at, pending, used = at+int(used/8), pending>>(used&56), used%8
	}
	w.queue, w.bits, w.used = room[:at], pending, used
	w.put(literals.with(endOfBlock, 0, 0))
}

// A header gives the widths of a dynamic block's two codes, as runs in a code of their own.
type header struct {
	runs  [literalCodes + distanceCodes]struct{ symbol, more, extra uint8 }
	count int
	uses  [runCodes]uint16
	code  code
	given int // how many of that code's widths are written
	cost  int // in bits
}

var runCodeOrder = [runCodes]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

func (h *header) describe(literals, distances *code) {
	h.addWidths(literals.width[:literals.size])
	h.addWidths(distances.width[:distances.size])
	h.code.fit(h.uses[:], longestRunCode)
	for h.given = runCodes; h.given > 4 && h.code.width[runCodeOrder[h.given-1]] == 0; {
		h.given--
	}
	h.cost += 5 + 5 + 4 + 3*h.given + h.code.cost(h.uses[:])
}

func (h *header) add(symbol uint8, more int, extra uint8) {
	run := &h.runs[h.count]
	run.symbol, run.more, run.extra = symbol, uint8(more), extra
	h.count, h.cost = h.count+1, h.cost+int(extra)
	h.uses[symbol]++
}

// addWidths takes the longest repeat that it can, each time.
func (h *header) addWidths(widths []uint8) {
	for len(widths) > 0 {
		width, n := widths[0], 1
		for n < len(widths) && widths[n] == width {
			n++
		}
		if widths = widths[n:]; width != 0 {
			h.add(width, 0, 0)
			n--
		}
		for n > 0 {
			step := 1
			switch {
			case n < 3:
				h.add(width, 0, 0)
			case width != 0:
				step = min(n, 6)
				h.add(repeatLast, step-3, 2)
			case n <= 10:
				step = n
				h.add(fewZeros, step-3, 3)
			default:
				step = min(n, 138)
				h.add(manyZeros, step-11, 7)
			}
			n -= step
		}
	}
}

func (h *header) write(w *bitWriter, literals, distances int) {
	w.put(uint64(literals-firstLength), 5)
	w.put(uint64(distances-1), 5)
	w.put(uint64(h.given-4), 4)
	for _, symbol := range runCodeOrder[:h.given] {
		w.put(uint64(h.code.width[symbol]), 3)
	}
	h.code.assign()
	for _, run := range h.runs[:h.count] {
		w.put(h.code.with(uint(run.symbol), uint(run.more), uint(run.extra)))
	}
}
