package hprof_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/monitor/hprof"
)

// A reader takes numbers from the front of a dump. It shares nothing with the writer.
type reader []byte

func (r *reader) take(n int) reader {
	front := (*r)[:n:len(*r)]
	*r = (*r)[n:]
	return front
}

func (r *reader) number(width int) (n int) {
	for _, b := range r.take(width) {
		n = n<<8 | int(b)
	}
	return n
}

const reference = 2

func widthOf(kind int) int { return []int{reference: 8, 4: 1, 2, 4, 8, 1, 2, 4, 8}[kind] }

// A heap is what a dump says.
type heap struct {
	defined map[int]int // how often each id is
	named   []int       // the ids in roots, fields and elements
	arrays  map[string]bool
	supers  map[int]int
	fields  map[int][]int // the kinds of each class's own
}

func (h *heap) value(r *reader, kind int) {
	if n := r.number(widthOf(kind)); kind == reference && n != 0 {
		h.named = append(h.named, n)
	}
}

func (h *heap) readSegment(t *testing.T, r reader) {
	for len(r) > 0 {
		tag, id := r.number(1), r.number(8)
		if rest, isRoot := map[int]int{0xff: 0, 1: 8, 2: 8, 3: 8, 5: 0, 7: 0, 8: 8}[tag]; isRoot {
			h.named = append(h.named, id)
			r.take(rest)
			continue
		}
		h.defined[id]++
		r.take(4)
		switch tag {
		case 0x20:
			h.supers[id] = r.number(8)
			for range 5 {
				h.value(&r, reference)
			}
			r.take(4 + 2)
			for range r.number(2) {
				r.take(8)
				h.value(&r, r.number(1))
			}
			for range r.number(2) {
				r.take(8)
				h.fields[id] = append(h.fields[id], r.number(1))
			}
		case 0x21:
			c := r.number(8)
			values := r.take(r.number(4))
			for h.named = append(h.named, c); c != 0; c = h.supers[c] {
				for _, kind := range h.fields[c] {
					h.value(&values, kind)
				}
			}
			if len(values) > 0 {
				t.Errorf("object %#x has more values than fields", id)
			}
		case 0x22:
			for range 1 + r.number(4) { // its class first
				h.value(&r, reference)
			}
		case 0x23:
			n := r.number(4)
			h.arrays[string(r.take(n*widthOf(r.number(1))))] = true
		default:
			t.Fatalf("a sub-record has the tag %#x", tag)
		}
	}
}

func read(t *testing.T, r reader) *heap {
	const header = "JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08"
	if string(r.take(len(header))) != header {
		t.Fatal("the header is wrong")
	}
	r.take(8)
	h, tag := &heap{defined: map[int]int{}, arrays: map[string]bool{}, supers: map[int]int{}, fields: map[int][]int{}}, 0
	for len(r) > 0 {
		tag = r.number(1)
		r.take(4)
		if body := r.take(r.number(4)); tag == 0x1c {
			h.readSegment(t, body)
		}
	}
	if tag != 0x2c {
		t.Errorf("the last record has the tag %#x", tag)
	}
	return h
}

func TestADumpIsAWholeGraph(t *testing.T) {
	machine, random := jvmtest.Boot(t), rand.New(rand.NewPCG(1, 2))
	newArray := func(th *vm.Thread, length int) (asDumped string) {
		values := make([]int32, length)
		for i := range values {
			values[i] = random.Int32()
		}
		jvmtest.Must(vm.NewPrimitives(th, class.Int, values))
		return string(jvmtest.Must(binary.Append(nil, binary.BigEndian, values)))
	}
	for _, r := range []hprof.Request{{}, {Live: true, GzipLevel: 1}} {
		r.Path = filepath.Join(t.TempDir(), "dump")
		var small, large, garbage string
		var size int64
		jvmtest.Do(t, machine, func(th *vm.Thread) (err error) {
			small, large = newArray(th, 9), newArray(th, 400_000) // larger than a segment
			mark := th.Mark()
			garbage = newArray(th, 9)
			th.Release(mark)
			allocated := th.AllocatedBytes()
			if size, err = r.Write(th); th.AllocatedBytes() != allocated {
				t.Error("the dump allocated in the heap")
			}
			return err
		})
		data := jvmtest.Must(os.ReadFile(r.Path))
		if mode := jvmtest.Must(os.Stat(r.Path)).Mode(); mode != 0o600 || size != int64(len(data)) {
			t.Errorf("the mode is %v, and %d bytes were reported as %d", mode, len(data), size)
		}
		if r.GzipLevel != 0 {
			data = jvmtest.Must(io.ReadAll(jvmtest.Must(gzip.NewReader(bytes.NewReader(data)))))
		}
		h := read(t, data)
		for _, id := range h.named {
			if h.defined[id] != 1 {
				t.Fatalf("live %v: object %#x is named, and defined %d times", r.Live, id, h.defined[id])
			}
		}
		if !h.arrays[small] || !h.arrays[large] || h.arrays[garbage] == r.Live {
			t.Errorf("live %v: has the small array %v, the large %v, the garbage %v", r.Live, h.arrays[small], h.arrays[large], h.arrays[garbage])
		}
	}
}

func TestAFileIsCompleteOrUntouched(t *testing.T) {
	machine := jvmtest.Boot(t)
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("old", []byte("old"), 0o600), os.Symlink("old", "link")); err != nil {
		t.Fatal(err)
	}
	jvmtest.Do(t, machine, func(th *vm.Thread) error {
		const badLevel = 99 // fails once the file is made
		for _, r := range []hprof.Request{
			{Path: "old"}, {Path: "link", Overwrite: true}, {Path: "new", GzipLevel: badLevel}, {Path: "old", Overwrite: true, GzipLevel: badLevel},
		} {
			_, err := r.Write(th)
			names := jvmtest.Must(os.ReadDir("."))
			if err == nil || errors.Is(err, fs.ErrExist) != (r.GzipLevel == 0) || len(names) != 2 || string(jvmtest.Must(os.ReadFile("link"))) != "old" {
				t.Errorf("%+v: got %v, and left %v", r, err, names)
			}
		}
		var said strings.Builder
		if (hprof.Request{Path: "old"}).Report(th, &said); !strings.HasSuffix(said.String(), "Unable to create old: File exists\n") {
			t.Errorf("it said %q", &said)
		}
		size, err := hprof.Request{Path: "old", Overwrite: true}.Write(th)
		if got := jvmtest.Must(os.Stat("old")).Size(); got != size {
			t.Errorf("the replaced file has %d bytes, want %d", got, size)
		}
		return err
	})
}
