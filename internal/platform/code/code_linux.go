package code

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/platform/mem"
)

// Pages are a file in memory that is mapped only to be executed, and filled by
// writing to the file.
type Pages struct {
	file   *os.File
	memory []byte
}

// Map makes room for size bytes of code.
func Map(size int) (*Pages, error) {
	if err := mem.CheckAddresses(uintptr(size)); err != nil {
		return nil, err
	}
	fd, err := unix.MemfdCreate("tenure-code", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	p := &Pages{file: os.NewFile(uintptr(fd), "code cache")}
	// The file grows as it is written, so a limit on the size of files only limits the code.
	if p.memory, err = unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED); err != nil {
		return nil, errors.Join(err, p.file.Close())
	}
	return p, nil
}

// Bytes returns the pages where they are executed. Only what has been written may be read.
func (p *Pages) Bytes() []byte { return p.memory }

// Write places code at an offset.
func (p *Pages) Write(offset int, code []byte) error {
	_, err := p.file.WriteAt(code, int64(offset))
	return err
}

// Close unmaps the pages.
func (p *Pages) Close() error { return errors.Join(unix.Munmap(p.memory), p.file.Close()) }
