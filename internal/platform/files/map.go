package files

import (
	"io/fs"
	"os"

	"github.com/tenure/tenure/internal/platform/mem"
)

// Map maps a whole file, read-only. An empty file gives nil.
func Map(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return nil, err
	}
	if err := mem.CheckAddresses(uintptr(info.Size())); err != nil {
		return nil, &fs.PathError{Op: "map", Path: path, Err: err}
	}
	data, err := mapView(file, int(info.Size()))
	if err != nil {
		return nil, &fs.PathError{Op: "map", Path: path, Err: err}
	}
	return data, nil
}

// Unmap ends a mapping that [Map] returned.
func Unmap(data []byte) error {
	if data == nil {
		return nil
	}
	return unmapView(data)
}
