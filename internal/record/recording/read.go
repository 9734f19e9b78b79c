package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// maxLine bounds one record. That of a program with a million groups is smaller.
const maxLine = 128 << 20

// A Recording is a whole file, or as much as was written of it.
type Recording struct {
	Start   Start
	Sites   []Site
	Groups  []Group
	Holders []Holder
	Events  []Record // the collections, their steps, traces, looks, errors and verdicts, in order
	End     *End     // nil if the recording was cut short
	// Derived says that the traces had no accounts, so that nothing is known of excesses.
	Derived bool
	Log     *Log // nil unless it was made from a GC log
	// Answered says that its VM has just added a trace on request, and so still runs. No file can tell that.
	Answered bool

	openCycle *Collection // the last one
}

// ReachedProgram reports whether there is more to a recording than the JDK's start-up.
func (r *Recording) ReachedProgram() bool { return len(r.Sites) > 1 || len(r.Events) > 1 }

// ReadFile reads the recording in a file. Its errors name the file.
func ReadFile(name string) (*Recording, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, err := Read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

// Read reads a recording. An unfinished last line is what a killed program or a
// full disk leaves, and is dropped; any other damage is an error.
func Read(from io.Reader) (*Recording, error) {
	in := bufio.NewReader(from)
	if err := readHeader(in); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	unfinished := false
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		unfinished = atEOF && !bytes.Contains(data, []byte("\n"))
		return bufio.ScanLines(data, atEOF)
	})
	r := new(Recording)
	for number := 2; lines.Scan(); number++ {
		if err := r.add(lines.Bytes()); err != nil && !unfinished {
			return nil, fmt.Errorf("the recording is damaged at line %d: %w", number, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("the recording is damaged: a line is longer than %d MB", maxLine>>20)
	case err != nil:
		return nil, err
	case len(r.Sites) == 0:
		return nil, errors.New("the recording stops before the program starts")
	}
	r.deriveAccounts()
	r.markOld()
	return r, nil
}

func readHeader(in *bufio.Reader) error {
	line, err := in.ReadSlice('\n')
	if err != nil && err != io.EOF && err != bufio.ErrBufferFull {
		return err
	}
	if len(line) == 0 {
		return errors.New("the file is empty, not a recording")
	}
	digits, ours := strings.CutPrefix(string(line), header)
	version, err := strconv.Atoi(strings.TrimRight(digits, "}\r\n"))
	switch {
	case !ours || err != nil || version < 1:
		return errors.New("not a recording of Tenure's: make one with tenure run -XX:Record=FILE")
	case version > Version:
		return fmt.Errorf("the recording has format version %d, and this Tenure reads up to %d: use a newer one", version, Version)
	}
	return nil
}

func (r *Recording) add(line []byte) error {
	if len(line) < sumLength || string(line[:sumLength]) != sumOf(line[sumLength:]) {
		return errors.New("its checksum is wrong")
	}
	var record Record
	if err := json.Unmarshal(line, &record); err != nil {
		return err
	}
	if err := r.check(&record); err != nil {
		return err
	}
	if gc := record.Collection; gc != nil && gc.Kind == Cycle {
		r.openCycle = gc
	} else if record.CycleStep != nil {
		r.addStep(record.CycleStep)
	}
	switch {
	case record.Start != nil:
		r.Start = *record.Start
	case record.Site != nil:
		r.Sites = append(r.Sites, *record.Site)
	case record.Group != nil:
		r.Groups = append(r.Groups, *record.Group)
	case record.Holder != nil:
		r.Holders = append(r.Holders, *record.Holder)
	case record.End != nil:
		r.End = record.End
	case record != Record{}: // or else it is of a kind that came later
		r.Events = append(r.Events, record)
	}
	return nil
}
