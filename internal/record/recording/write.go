package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"
)

// The first line is header, the version and "}". Every other line is sumPrefix,
// eight hexadecimal digits, `",` and the rest of the record, which they sum.
const (
	header    = `{"format":"tenure-recording","version":`
	sumPrefix = `{"crc":"`
	sumLength = len(sumPrefix) + 8 + len(`",`)
)

func sumOf(rest []byte) string { return fmt.Sprintf(`%s%08x",`, sumPrefix, crc32.ChecksumIEEE(rest)) }

// A Writer writes a recording. After its first error it writes nothing more,
// so that the file is always a prefix of the whole.
type Writer struct {
	to      io.Writer
	pending []byte
	err     error
}

// NewWriter starts a recording.
func NewWriter(to io.Writer) *Writer {
	return &Writer{to: to, pending: fmt.Appendf(nil, "%s%d}\n", header, Version)}
}

// Add queues a record.
func (w *Writer) Add(r Record) {
	line, err := json.Marshal(r)
	if w.err = errors.Join(w.err, err); w.err == nil {
		w.pending = append(append(append(w.pending, sumOf(line[1:])...), line[1:]...), '\n')
	}
}

// Flush writes the queued records, and returns the first error that there was.
func (w *Writer) Flush() error {
	if w.err == nil && len(w.pending) > 0 {
		_, w.err = w.to.Write(w.pending)
	}
	w.pending = w.pending[:0]
	return w.err
}

// MarshalJSON writes the flat array.
func (ts Tallies) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for _, t := range ts {
		for _, n := range [...]uint64{uint64(t.Group), t.Objects, t.Bytes} {
			if len(text) > 1 {
				text = append(text, ',')
			}
			text = strconv.AppendUint(text, n, 10)
		}
	}
	return append(text, ']'), nil
}

// UnmarshalJSON reads the flat array.
func (ts *Tallies) UnmarshalJSON(text []byte) error {
	var flat []uint64
	if err := json.Unmarshal(text, &flat); err != nil {
		return err
	}
	if len(flat)%3 != 0 {
		return errors.New("tallies do not come in threes")
	}
	*ts = make(Tallies, len(flat)/3)
	for i := range *ts {
		(*ts)[i] = Tally{int(flat[3*i]), Amount{flat[3*i+1], flat[3*i+2]}}
	}
	return nil
}

// Total adds the tallies up.
func (ts Tallies) Total() (sum Amount) {
	for _, t := range ts {
		sum.Add(t.Amount)
	}
	return sum
}
