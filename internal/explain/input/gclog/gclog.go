// Package gclog reads HotSpot's GC logs, and Tenure's, into recordings.
//
// Files are put in the order of their first lines, and read as one stream. Each
// line loses its container's prefix, and goes to the parser of unified logs or to
// that of JDK 8's brackets. Both add events to a run, and begin another where the VM
// started again. At the end, the collector's rules give each event its word.
//
// Invariants:
//
//  1. A word follows from the log's figures and the collector's rules. Where two
//     rules fit, it is [recording.Unknown].
//  2. Every line is used, known to be of no use, or counted as not understood. One
//     that tells of a pause and cannot be read is damage.
//  3. Time is linear in the lines, and memory in the collections.
package gclog

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenure/tenure/internal/record/recording"
)

// maxLine is the buffer's size. A longer line is the program's.
const maxLine = 256 << 10

// A File is a log, or a part of one.
type File struct {
	Name     string
	Modified time.Time
	Content  io.Reader
}

// ErrNoLog is the error for a file with no line of a GC log.
var ErrNoLog = errors.New("not a recording of Tenure's, a heap dump or a GC log of HotSpot's: make one with tenure run -XX:Record=FILE, or java -Xlog:gc*:file=FILE")

// Read returns the last run in some files, whose Log has any others. Its errors name the file.
func Read(files []File) (*recording.Recording, error) {
	parts := make([]*part, len(files))
	for i, f := range files {
		parts[i] = open(f, len(files) > 1)
	}
	parts = slices.DeleteFunc(parts, func(p *part) bool { return p.empty })
	order(parts)
	var r reader
	for _, p := range parts {
		if err := r.read(p); err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	runs := r.finish()
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s: %w", files[0].Name, ErrNoLog)
	}
	recordings := make([]*recording.Recording, len(runs))
	for i, run := range runs {
		recordings[i] = run.recording()
		if e := recordings[i].Start.Evidence; len(runs) > 1 {
			e.Remarks = slices.Insert(e.Remarks, 0, fmt.Sprintf("This is run %d of %d in the log, from %s.", i+1, len(runs), run.from))
		}
	}
	last := recordings[len(runs)-1]
	last.Log.Earlier = recordings[:len(runs)-1]
	return last, nil
}

// A part is an open file, with what its head says of its place among the others.
type part struct {
	File
	in     *bufio.Reader
	first  stamp
	id     int
	starts bool // a run
	empty  bool
	span   time.Duration // of the head
	stale  bool          // it is of a run before the one that a part starts
}

func open(f File, peek bool) *part {
	p := &part{File: f, in: bufio.NewReader(f.Content)}
	var text io.Reader = p.in
	if mark, _ := p.in.Peek(2); string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff" || string(mark) == "\xef\xbb" {
		text = transform.NewReader(p.in, unicode.BOMOverride(transform.Nop))
	}
	if p.in = bufio.NewReaderSize(&lineEnds{from: text}, maxLine); !peek {
		return p
	}
	head, err := p.in.Peek(maxLine)
	p.empty = len(head) == 0 && err == io.EOF
	var r reader
	for line := range strings.Lines(string(head)) {
		r.line(line)
	}
	if err != nil && err != io.EOF { // Peek has taken it from the reader
		p.in = bufio.NewReaderSize(io.MultiReader(p.in, failing{err}), maxLine)
	}
	for _, s := range r.streams { // the last file of a set may have only the lines of the exit, which make no run
		p.first, p.id = s.first, math.MaxInt
	}
	if runs := r.finish(); len(runs) > 0 {
		p.id = 0
		from, _ := runs[0].first.since(runs[0].first)
		to, _ := runs[0].last.since(runs[0].first)
		p.span = to - from
		if p.first, p.starts = runs[0].first, runs[0].started; len(runs[0].events) > 0 {
			p.id = runs[0].events[0].id
		}
	}
	return p
}

// lineEnds turns CR and CRLF into LF.
type lineEnds struct {
	from    io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !l.afterCR {
			kept = append(kept, c)
		}
		l.afterCR = c == '\r'
	}
	return len(kept), err
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// order goes by content, since a rotated set's numbers wrap around and copying changes its files' times.
// Only several runs without dates need those.
func order(parts []*part) {
	starts, dated := 0, true
	for _, p := range parts {
		if dated = dated && (p.first.date != "" || p.first == stamp{}); p.starts {
			starts++
		}
	}
	if i := slices.IndexFunc(parts, func(p *part) bool { return p.starts }); starts == 1 && parts[i].span > 0 {
		// What was last written before a run began is an earlier run's. Copies are closer in time than that.
		began := parts[i].Modified.Add(-parts[i].span / 2)
		for _, p := range parts {
			p.stale = p.Modified.Before(began)
		}
	}
	slices.SortStableFunc(parts, func(p, q *part) int {
		switch {
		case dated && p.first.date != "" && q.first.date != "":
			return cmp.Or(p.first.wall().Compare(q.first.wall()), cmp.Compare(p.id, q.id))
		case starts > 1:
			return p.Modified.Compare(q.Modified)
		case p.stale && !q.stale:
			return -1
		case q.stale && !p.stale:
			return 1
		}
		return cmp.Or(cmp.Compare(p.first.uptime, q.first.uptime), cmp.Compare(p.first.ticks, q.first.ticks), cmp.Compare(p.id, q.id))
	})
}

// A place is a line of a file.
type place struct {
	file string
	line int
}

func (p place) String() string { return fmt.Sprintf("line %d of %s", p.line, p.file) }

// maxStreams bounds the containers that one file is split among.
const maxStreams = 256

// A reader hands each line to the stream of the container that wrote it.
type reader struct {
	place
	streams []*stream
	known   int // lines
}

// wholeLine matches the ways in which the last line of a unified log ends. One that lacks its newline too was cut.
var wholeLine = regexp.MustCompile(`(\d ?(m?s|[KMGB%])\)?|0x[0-9a-f]+\)|Cycle|Using \w+)\s*$`)

func (r *reader) read(p *part) error {
	r.place = place{file: filepath.Base(p.Name)}
	known, long := r.known, false
	var lines textSlab
	for {
		line, err := p.in.ReadSlice('\n')
		if len(line) > 0 && !long {
			if s := r.line(lines.add(line)); s != nil && err == io.EOF && s.decorated && line[0] == '[' && !wholeLine.Match(line) {
				s.damage = fmt.Sprintf("the log is cut short in %s", r.place)
			}
		}
		if long = err == bufio.ErrBufferFull; err == nil || long {
			continue
		}
		switch {
		case err != io.EOF && r.known == known:
			return err
		case err != io.EOF:
			for _, s := range r.streams {
				s.damage = fmt.Sprintf("nothing after %s can be read (%v)", r.place, err)
			}
		case r.known == known && r.place.line > 0:
			return ErrNoLog
		}
		return nil
	}
}

// line returns the stream that took it, or nil if it is blank.
func (r *reader) line(text string) *stream {
	r.place.line++
	source, text := unwrap(text)
	if text == "" {
		return nil
	}
	i := slices.IndexFunc(r.streams, func(s *stream) bool { return s.source == source })
	if i < 0 && len(r.streams) < maxStreams {
		i, r.streams = len(r.streams), append(r.streams, &stream{source: source, place: &r.place, run: new(run), names: map[string]string{}})
	}
	s := r.streams[max(i, 0)]
	if s.line(text) {
		r.known++
	}
	return s
}

// finish returns the runs. The lines of a source that had none count as the last run's.
func (r *reader) finish() (runs []*run) {
	var strays tally
	for _, s := range r.streams {
		if s.endRun(); len(s.runs) == 0 {
			strays.merge(s.strange)
		}
		runs = append(runs, s.runs...)
	}
	if len(runs) > 0 {
		runs[len(runs)-1].strange.merge(strays)
	}
	return runs
}
