package code

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/platform/mem"
)

const executable = unix.PROT_READ | unix.PROT_EXEC

// Pages are a file in memory that is mapped only to be executed, and filled by
// writing to the file.
type Pages struct {
	file   *os.File
	memory []byte
	end    int // of what has been written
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
	if p.memory, err = unix.Mmap(fd, 0, size, executable, unix.MAP_SHARED); err != nil {
		return nil, errors.Join(err, p.file.Close())
	}
	return p, nil
}

// Bytes returns the pages where they are executed. Only what has been written may be read.
func (p *Pages) Bytes() []byte { return p.memory }

// Write places code at an offset. Once it has returned, any thread that goes there runs the new code.
func (p *Pages) Write(offset int, code []byte) error {
	_, err := p.file.WriteAt(code, int64(offset))
	if err == nil && offset < p.end {
		err = p.remap(offset, offset+len(code))
	}
	if err != nil {
		return err
	}
	p.end = max(p.end, offset+len(code))
	synchronize(p.memory[offset:][:len(code)])
	return nil
}

// remap maps some pages again where they are. An emulator such as QEMU sees no
// write to the file, and would go on running its translation of the old code.
func (p *Pages) remap(start, end int) error {
	start &^= os.Getpagesize() - 1
	_, err := unix.MmapPtr(int(p.file.Fd()), int64(start), unsafe.Pointer(&p.memory[start]), uintptr(end-start), executable, unix.MAP_SHARED|unix.MAP_FIXED)
	return err
}

// Close unmaps the pages.
func (p *Pages) Close() error { return errors.Join(unix.Munmap(p.memory), p.file.Close()) }
