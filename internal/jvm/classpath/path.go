package classpath

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// maxClass limits a class file. Real ones stay under a few megabytes.
const maxClass = 256 << 20

// A Path is the folders and jars that are appended to the boot loader's modules.
// The zero Path is empty. It is safe for concurrent use.
type Path struct {
	mu      sync.RWMutex
	entries []entry
}

type entry struct {
	location string
	files    fs.FS
}

// OpenPath opens the entries of a list. Like java, it skips those that it cannot read.
func OpenPath(list string) *Path {
	p := new(Path)
	p.Add(list)
	return p
}

// Add appends the entries of a list, as [OpenPath] takes them.
func (p *Path) Add(list string) {
	for _, location := range filepath.SplitList(list) {
		if info, err := os.Stat(location); err == nil && info.IsDir() {
			p.add(entry{location, os.DirFS(location)})
		} else {
			_ = p.AddJar(location)
		}
	}
}

// AddJar appends one jar.
func (p *Path) AddJar(location string) error {
	jar, err := openJar(location)
	if err == nil {
		p.add(entry{location, jar})
	}
	return err
}

func (p *Path) add(e entry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entries = append(p.entries, e)
}

func (p *Path) all() []entry {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.entries
}

// Locate returns the first entry that holds a file, or "".
func (p *Path) Locate(name string) string { return p.holder(name).location }

func (p *Path) holder(name string) entry {
	for _, e := range p.all() {
		if _, err := fs.Stat(e.files, name); err == nil {
			return e
		}
	}
	return entry{}
}

// Find returns the contents of a file, and the entry that holds it: "" if none does.
func (p *Path) Find(name string) (data []byte, location string, err error) {
	e := p.holder(name)
	if e.files == nil {
		return nil, "", nil
	}
	f, err := e.files.Open(name)
	if err == nil {
		defer f.Close()
		data, err = io.ReadAll(io.LimitReader(f, maxClass+1))
	}
	if len(data) > maxClass {
		err = fmt.Errorf("it is larger than %d MiB", maxClass>>20)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s in %s: %w", name, e.location, err)
	}
	return data, e.location, nil
}

// Close closes the jars.
func (p *Path) Close() (err error) {
	for _, e := range p.all() {
		if jar, ok := e.files.(io.Closer); ok {
			err = errors.Join(err, jar.Close())
		}
	}
	return err
}
