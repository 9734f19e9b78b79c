// Package hprof writes heap dumps in the format that heap analysers read.
//
// A dump is one pass with the world stopped: names, classes and stacks, then
// the roots and the objects in segments of about a megabyte. It never seeks, so
// it can be compressed on the way, and it needs no memory for each object but
// that of the heap's own walk. An object's id is its address.
//
// Invariants:
//
//  1. A dump allocates nothing in the Java heap, so it works when that is full.
//  2. A file is private to the user and is never reached through a link in its
//     own name. It is complete, or it is removed.
package hprof

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
)

// A Request asks for a dump.
type Request struct {
	Path      string
	Live      bool // collect first
	GzipLevel int  // 0 for a plain file
	Overwrite bool // replace a regular file, once the dump is complete

	failed *vm.Thread // whose OutOfMemoryError it is for
}

// Write makes the dump, and returns the size of the file.
func (r Request) Write(t *vm.Thread) (size int64, err error) {
	// The VM halts with the world stopped too, so never in the middle of this.
	t.StopFor("HeapDumper", func() {
		select {
		case <-t.VM().Done():
			err = vm.ErrHalted
		default:
			size, err = r.writeFile(t.VM(), func() { t.Collect(world.CauseHeapDump) })
		}
	})
	return size, err
}

// Report makes the dump, and tells how it went in HotSpot's words.
func (r Request) Report(t *vm.Thread, out io.Writer) {
	r.report(out, func() (int64, error) { return r.Write(t) })
}

func (r Request) report(out io.Writer, write func() (int64, error)) {
	fmt.Fprintf(out, "Dumping heap to %s ...\n", r.Path)
	start := time.Now()
	size, err := write()
	if err == nil {
		fmt.Fprintf(out, "Heap dump file created [%d bytes in %.3f secs]\n", size, time.Since(start).Seconds())
	} else {
		fmt.Fprintf(out, "Unable to create %s: %s\n", r.Path, files.Reason(err))
	}
}

func (r Request) create() (*os.File, error) {
	if info, err := os.Lstat(r.Path); r.Overwrite && err == nil && info.Mode().IsRegular() {
		return os.CreateTemp(filepath.Dir(r.Path), ".hprof-")
	}
	return Create(r.Path)
}

// Create makes a new file that only the user can read. It follows no link at the path itself.
func Create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (r Request) writeFile(machine *vm.VM, collect func()) (size int64, err error) {
	f, err := r.create()
	if err != nil {
		return 0, err
	}
	if r.Live {
		collect()
	}
	err = r.stream(machine, f)
	var info fs.FileInfo
	if err == nil {
		info, err = f.Stat()
	}
	if err = errors.Join(err, f.Close()); err == nil && f.Name() != r.Path {
		err = os.Rename(f.Name(), r.Path)
	}
	if err != nil {
		os.Remove(f.Name())
		return 0, err
	}
	return info.Size(), nil
}

func (r Request) stream(machine *vm.VM, to io.Writer) error {
	if r.GzipLevel == 0 {
		return write(machine, to, r)
	}
	packer, err := gzip.NewWriterLevel(to, r.GzipLevel)
	if err != nil {
		return err
	}
	return errors.Join(write(machine, packer, r), packer.Close())
}

// Objects returns the walk that a dump or a histogram makes. After a collection
// it leaves out what that has not freed yet.
func Objects(heap *core.Heap, live bool) func(visit func(object.Ref)) {
	if live {
		return heap.EachReachable
	}
	return heap.EachObject
}

// A Dumper is a [vm.Dumper], with the settings of the -XX:HeapDump flags.
// They are read and changed only with the world stopped.
type Dumper struct {
	OnOutOfMemory, BeforeFull, AfterFull bool
	Path                                 string // a file or a folder, in which %p stands for the process's id
	GzipLevel                            uint64

	made int // how many dumps the flags have asked for
}

// Dump implements [vm.Dumper].
func (d *Dumper) Dump(t *vm.Thread, path string, live bool) error {
	_, err := Request{Path: path, Live: live}.Write(t)
	return err
}

// OutOfMemory implements [vm.Dumper].
func (d *Dumper) OutOfMemory(t *vm.Thread, message string) {
	if !d.OnOutOfMemory {
		return
	}
	out := t.VM().Streams().Stdout
	fmt.Fprintf(out, "java.lang.OutOfMemoryError: %s\n", message)
	r := d.next()
	r.failed = t
	r.Report(t, out)
}

// AroundFull runs before and after each full collection, with the world stopped.
func (d *Dumper) AroundFull(machine *vm.VM, after bool) {
	if wanted := after && d.AfterFull || !after && d.BeforeFull; wanted && machine.Booted() {
		r := d.next()
		r.report(machine.Streams().Stdout, func() (int64, error) { return r.writeFile(machine, nil) })
	}
}

// next numbers each file after the first.
func (d *Dumper) next() Request {
	pid := strconv.Itoa(os.Getpid())
	path := strings.ReplaceAll(d.Path, "%p", pid)
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		if path = filepath.Join(path, "java_pid"+pid+".hprof"); d.GzipLevel != 0 {
			path += ".gz"
		}
	}
	if d.made > 0 {
		path += "." + strconv.Itoa(d.made)
	}
	d.made++
	return Request{Path: path, GzipLevel: int(d.GzipLevel)}
}
