package deflate

import (
	"encoding/binary"
	"slices"
)

// A bitWriter queues the output.
type bitWriter struct {
	queue []byte
	sent  int    // of the queue
	bits  uint64 // that do not fill a byte yet
	used  uint
}

func (w *bitWriter) waiting() bool { return len(w.queue) > 0 }

func (w *bitWriter) moveTo(out []byte) int {
	n := copy(out, w.queue[w.sent:])
	if w.sent += n; w.sent == len(w.queue) {
		w.queue, w.sent = w.queue[:0], 0
	}
	return n
}

func (w *bitWriter) put(value uint64, width uint) {
	w.bits |= value << w.used
	for w.used += width; w.used >= 8; w.used -= 8 {
		w.queue, w.bits = append(w.queue, byte(w.bits)), w.bits>>8
	}
}

func (w *bitWriter) align() { w.put(0, -w.used%8) }

// The forms of a block.
const (
	storedForm = iota
	fixedForm
	dynamicForm
)

func (w *bitWriter) blockHeader(form uint64, last bool) {
	if form <<= 1; last {
		form |= 1
	}
	w.put(form, 3)
}

func (w *bitWriter) storedHeaderSize() int { return int(w.used+3+7)/8 + 4 }

func (w *bitWriter) storedHeader(length int, last bool) {
	w.blockHeader(storedForm, last)
	w.align()
	w.queue = binary.LittleEndian.AppendUint32(w.queue, uint32(length)|^uint32(length)<<16)
}

func (w *bitWriter) stored(text []byte, last bool) {
	w.storedHeader(len(text), last)
	w.queue = append(w.queue, text...)
}

// reserve makes room for so many more bytes, and for a word to be written at the last.
func (w *bitWriter) reserve(n int) { w.queue = slices.Grow(w.queue, n+16) }
