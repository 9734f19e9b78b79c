// Package outfile writes the files that options name, so that a slip on the
// command line loses nothing.
//
// Invariants:
//
//  1. A file that holds anything is replaced only by one of its own [Kind].
//  2. [Check] passes no output that is also an input or another output, by whatever name.
//  3. A stream, such as a pipe, a device or /dev/stdout, is added to and never emptied.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/platform/files"
)

// A Kind is a format that Tenure writes.
type Kind struct {
	Name       string // as in "it is not a recording"
	Recognises func(content io.Reader) bool
}

// An Output is a file to be written.
type Output struct {
	Option, Name string
	Kind         Kind
}

// A Use is a file that is read, or that something else writes.
type Use struct{ Role, Name string }

// Use describes the output to the check of another.
func (o Output) Use() Use { return Use{"the file of " + o.Option, o.Name} }

// Check returns the first reason not to write one of the outputs. It changes nothing.
func Check(outputs []Output, uses []Use) error {
	uses = slices.Clip(uses)
	for _, o := range outputs {
		p, err := locate(o.Name)
		if err != nil {
			return fmt.Errorf("%s: %w", o.Option, err)
		}
		for _, u := range uses {
			if q, err := locate(u.Name); err == nil && p.collides(q) {
				return fmt.Errorf("%s: will not write to %s, which is %s", o.Option, o.Name, u.Role)
			}
		}
		if err := o.mayReplace(p); err != nil {
			return fmt.Errorf("%s: %w", o.Option, err)
		}
		uses = append(uses, o.Use())
	}
	return nil
}

// IsStream reports whether the output is added to, so that several can share its name.
func (o Output) IsStream() bool {
	p, err := locate(o.Name)
	return err == nil && p.isStream()
}

// A place is where a name leads.
type place struct {
	path       string      // absolute, and without links
	info       fs.FileInfo // nil if nothing is there yet
	descriptor bool        // the name is that of an open file, such as /dev/stdout
}

func locate(name string) (p place, err error) {
	if p.info, err = os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		p.info = nil
	} else if err != nil {
		return p, fmt.Errorf("%s: %s", name, files.Reason(err))
	}
	// Stat has refused a loop. No name is cleaned: a link may come before its "..".
	for {
		folder, base := filepath.Split(name)
		if folder, err = files.Absolute(folder); err != nil {
			return p, err
		}
		if folder, err = filepath.EvalSymlinks(folder); err != nil {
			return p, fmt.Errorf("there is no folder %s", filepath.Dir(name))
		}
		p.path, p.descriptor = filepath.Join(folder, base), files.ListsDescriptors(folder)
		target, err := os.Readlink(p.path)
		if err != nil || p.descriptor {
			return p, nil
		}
		if name = target; !filepath.IsAbs(target) {
			name = folder + string(filepath.Separator) + target
		}
	}
}

func (p place) isStream() bool {
	return p.info != nil && !p.info.IsDir() && (p.descriptor || !p.info.Mode().IsRegular())
}

func (p place) collides(q place) bool {
	return (!p.isStream() || !q.isStream()) && (files.SameName(p.path, q.path) || files.Same(p.info, q.info))
}

// standard returns the stream of this process that goes to the place, or nil.
func (p place) standard() *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && files.Same(p.info, info) {
			return stream
		}
	}
	return nil
}

func (o Output) mayReplace(p place) error {
	switch {
	case p.info == nil || p.isStream():
		return nil
	case p.info.IsDir():
		return fmt.Errorf("%s is a folder", o.Name)
	case p.standard() != nil:
		return fmt.Errorf("will not write to %s, to which standard output or error goes", o.Name)
	case p.info.Size() == 0:
		return nil
	}
	f, err := os.Open(p.path)
	if err != nil {
		return fmt.Errorf("will not replace %s, which cannot be read: %s", o.Name, files.Reason(err))
	}
	defer f.Close()
	if !o.Kind.Recognises(f) {
		return fmt.Errorf("will not replace %s, which is not %s; remove it, or choose another name", o.Name, o.Kind.Name)
	}
	return nil
}

// claim looks again just before a write: a program has run since the check.
func (o Output) claim() (place, error) {
	p, err := locate(o.Name)
	if err == nil {
		err = o.mayReplace(p)
	}
	return p, err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

func (p place) open() (io.WriteCloser, error) {
	flags := os.O_CREATE | os.O_TRUNC
	if stream := p.standard(); stream != nil { // a second descriptor would have a position of its own
		return keptOpen{stream}, nil
	} else if p.isStream() {
		flags = os.O_APPEND
	}
	return os.OpenFile(p.path, os.O_WRONLY|flags, 0o666)
}

// Create opens an output of which every prefix is of use, to be written in place.
func (o Output) Create() (io.WriteCloser, error) {
	p, err := o.claim()
	if err != nil {
		return nil, err
	}
	return p.open()
}

// Write replaces the output only once all of it has been written.
func (o Output) Write(write func(io.Writer) error) error {
	p, err := o.claim()
	if err != nil {
		return fmt.Errorf("%s: %w", o.Option, err)
	}
	if p.isStream() {
		err = p.fill(write)
	} else {
		draft := place{path: filepath.Join(filepath.Dir(p.path), ".tenure-"+strings.ToLower(rand.Text()))}
		if err = draft.fill(write); err == nil {
			err = os.Rename(draft.path, p.path)
		}
		if err != nil {
			_ = os.Remove(draft.path) // it may never have been made
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok { // it would name the draft
		err = failure.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", o.Name, err)
	}
	return nil
}

func (p place) fill(write func(io.Writer) error) error {
	f, err := p.open()
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(f)
	return errors.Join(write(buffered), buffered.Flush(), f.Close())
}

// Head returns the first bytes of some content, for [Kind.Recognises].
func Head(content io.Reader) []byte {
	head, _ := io.ReadAll(io.LimitReader(content, 64<<10)) // what cannot be read is not recognised
	return head
}
