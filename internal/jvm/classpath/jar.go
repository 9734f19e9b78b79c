package classpath

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
)

const (
	endSignature = "PK\x05\x06"
	endSize      = 22 // of the record that ends an archive, whose last two bytes are the length of a comment
	maxComment   = 1<<16 - 1
)

// A jar is an open archive.
type jar struct {
	*zip.Reader
	io.Closer
}

// openJar takes the last end record that leads to any files. Package zip tries only the
// very last, which may be text in the comment.
func openJar(path string) (jar, error) {
	file, err := os.Open(path)
	if err != nil {
		return jar{}, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		tail := make([]byte, min(size, endSize+maxComment))
		start := size - int64(len(tail))
		_, err = file.ReadAt(tail, start)
		for i := len(tail); err == nil; {
			if i = bytes.LastIndex(tail[:i], []byte(endSignature)); i < 0 {
				err = zip.ErrFormat
			} else if i+endSize <= len(tail) {
				end := start + int64(i) + endSize
				// With an error, a reader still comes if only its names are insecure; nothing is extracted.
				if archive, _ := zip.NewReader(uncommented{file, end}, end); archive != nil && len(archive.File) > 0 {
					return jar{archive, file}, nil
				}
			}
		}
	}
	_ = file.Close() // it was only read
	return jar{}, err
}

// uncommented reads an archive as if the end record that stops at end had no comment.
type uncommented struct {
	file io.ReaderAt
	end  int64
}

func (u uncommented) ReadAt(p []byte, offset int64) (int, error) {
	n, err := u.file.ReadAt(p, offset)
	for at := max(u.end-2, offset); at < min(u.end, offset+int64(n)); at++ {
		p[at-offset] = 0
	}
	return n, err
}
