package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"github.com/tenure/tenure/internal/explain/input/hprof"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	// slowSize is that from which reading a file may take a second.
	slowSize = 32 << 20
	headSize = 512
	// ownKind is that of Tenure's recordings, and of what is nothing at all, which their reader refuses.
	ownKind = "recording"
)

// A File is one that a user named.
type File struct {
	Name     string
	kind     string
	empty    bool
	err      error    // why it cannot be read
	pipe     *content // what is not a regular file stays open, since its head cannot be read again
	progress func(step string, percent int)
}

func identify(name string) *File {
	f := &File{Name: name, kind: ownKind}
	c, err := f.open()
	if err != nil {
		f.err = err
		return f
	}
	head, err := c.Peek(headSize) // the reader meets the error again
	f.empty = len(head) == 0 && err == io.EOF
	switch {
	case bytes.HasPrefix(head, []byte("JAVA PROFILE ")):
		f.kind = recording.HeapDump
	case len(head) > 0 && !bytes.HasPrefix(head, []byte(`{"format":"tenure-recording"`)):
		f.kind = recording.GCLog // which may begin with anything that the program printed
	}
	if c.size < 0 {
		f.pipe = c
	} else {
		c.Close()
	}
	return f
}

// Open returns the file's content from its start, unzipped. Reading it shows progress.
func (f *File) Open() (io.ReadCloser, error) {
	if f.pipe != nil {
		return f.pipe, nil
	}
	return f.open()
}

func (f *File) open() (*content, error) {
	file, err := os.Open(f.Name)
	if err != nil {
		return nil, err
	}
	c := &content{Closer: file, plain: file, size: -1}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		c.size = info.Size()
	}
	c.Reader = bufio.NewReaderSize(&meter{file: f, from: file, size: c.size}, 64<<10)
	if magic, _ := c.Peek(2); string(magic) == "\x1f\x8b" {
		plain, err := gzip.NewReader(c.Reader)
		if err != nil {
			file.Close()
			return nil, f.blame(err)
		}
		c.Reader, c.plain = bufio.NewReader(plain), nil
	}
	return c, nil
}

// Pieces calls visit with some parts of the content, which are in order and do not overlap.
func (f *File) Pieces(pieces []hprof.Piece, visit func(i int, content []byte)) error {
	c, err := f.open()
	if err != nil {
		return err
	}
	defer c.Close()
	var at int64
	for i, p := range pieces {
		content := make([]byte, p.Length)
		if c.plain != nil {
			_, err = c.plain.ReadAt(content, p.Offset)
		} else if _, err = io.CopyN(io.Discard, c, p.Offset-at); err == nil {
			_, err = io.ReadFull(c, content)
		}
		if err != nil {
			return err
		}
		visit(i, content)
		at = p.Offset + int64(p.Length)
	}
	return nil
}

// blame adds the file's name to an error, if there is one.
func (f *File) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}

type content struct {
	*bufio.Reader
	io.Closer
	plain io.ReaderAt // nil if it is zipped
	size  int64       // as stored; -1 unless it is a regular file
}

// A meter reports how much of a large file has been read.
type meter struct {
	file       *File
	from       io.Reader
	size, done int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.from.Read(p)
	before := m.done
	if m.done += int64(n); m.size >= slowSize && m.file.progress != nil && (before == 0 || before*100/m.size != m.done*100/m.size) {
		m.file.progress(fmt.Sprintf("Reading %s (%d MB)", m.file.Name, m.size>>20), int(min(m.done*100/m.size, 100)))
	}
	return n, err
}
