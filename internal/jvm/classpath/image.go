// Package classpath reads the two containers that Go must open before any Java
// runs: the JDK's image of modules, and the manifest of a jar. The class
// library's own loaders read everything else.
//
// An image (lib/modules) is a header, a perfect hash table of resource names,
// their attributes, a table of strings, and the resources. It is mapped, if it is
// on a disk, and never parsed as a whole. Every offset in it is checked where it is used, so
// a damaged image gives errors or misses, never a fault.
package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unsafe"

	"github.com/tenure/tenure/internal/platform/files"
)

const (
	imageMagic      = 0xcafedada
	imageVersion    = 0x00010000
	imageHeaderSize = 7 * 4
	hashMultiplier  = 0x01000193 // also the default seed
)

var errDamaged = errors.New("the image is damaged or cut short")

// Image is a JDK's lib/modules. It is safe for concurrent use.
type Image struct {
	path   string
	whole  []byte
	order  binary.ByteOrder
	length uint32 // of the hash table

	redirects, offsets, locations, strings, resources []byte

	// An image that is not mapped has only its index in memory, and reads each resource.
	file   fs.File
	unread *io.SectionReader
}

// OpenImage maps the image at path.
func OpenImage(path string) (*Image, error) {
	data, err := files.Map(path)
	if err != nil {
		return nil, err
	}
	image, err := newImage(path, data)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), files.Unmap(data))
	}
	return image, nil
}

// OpenImageIn opens the image at path, which may lie in a mount.
func OpenImageIn(mount *files.Mount, path string) (*Image, error) {
	name, mounted := mount.Name(path)
	if !mounted {
		return OpenImage(path)
	}
	file, err := mount.FS.Open(name)
	if err != nil {
		return nil, err
	}
	image, err := readImage(name, file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), file.Close())
	}
	return image, nil
}

func readImage(name string, file fs.File) (*Image, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	size := info.Size()
	source, ok := file.(io.ReaderAt)
	if !ok {
		data, err := io.ReadAll(file)
		if err != nil {
			return nil, err
		}
		source = bytes.NewReader(data)
	}
	header := make([]byte, imageHeaderSize)
	if _, err := source.ReadAt(header, 0); err != nil {
		return nil, errDamaged
	}
	m := &Image{order: binary.LittleEndian}
	if binary.BigEndian.Uint32(header) == imageMagic {
		m.order = binary.BigEndian
	}
	index := make([]byte, min(size, imageHeaderSize+8*int64(m.word(header, 4))+int64(m.word(header, 5))+int64(m.word(header, 6))))
	if n, err := source.ReadAt(index, 0); n < len(index) {
		return nil, err
	}
	if m, err = newImage(name, index); err != nil {
		return nil, err
	}
	m.whole, m.file, m.unread = nil, file, io.NewSectionReader(source, int64(len(index)), size-int64(len(index)))
	return m, nil
}

func newImage(path string, data []byte) (*Image, error) {
	m := &Image{path: path, whole: data}
	switch {
	case len(data) < imageHeaderSize:
		return nil, errDamaged
	case binary.LittleEndian.Uint32(data) == imageMagic:
		m.order = binary.LittleEndian
	case binary.BigEndian.Uint32(data) == imageMagic:
		m.order = binary.BigEndian
	default:
		return nil, errors.New("not an image of Java modules")
	}
	if v := m.word(data, 1); v != imageVersion {
		return nil, fmt.Errorf("image version %d.%d is not supported", v>>16, v&0xffff)
	}
	m.length = m.word(data, 4)
	rest := data[imageHeaderSize:]
	for _, part := range []struct {
		table *[]byte
		size  int
	}{
		{&m.redirects, 4 * int(m.length)}, {&m.offsets, 4 * int(m.length)},
		{&m.locations, int(m.word(data, 5))}, {&m.strings, int(m.word(data, 6))},
	} {
		if part.size == 0 || part.size > len(rest) {
			return nil, errDamaged
		}
		*part.table, rest = rest[:part.size], rest[part.size:]
	}
	m.resources = rest
	return m, nil
}

// Close unmaps the image. Nothing that it returned may be used afterwards.
func (m *Image) Close() error {
	data, file := m.whole, m.file
	if *m = (Image{path: m.path}); file != nil {
		return file.Close()
	}
	return files.Unmap(data)
}

// Bytes is the whole image, read-only, or nil if it is not mapped.
func (m *Image) Bytes() []byte { return m.whole }

// Holds reports whether some bytes lie in the mapped image, and so stay as they are until it is closed.
func (m *Image) Holds(data []byte) bool {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(data))) - uintptr(unsafe.Pointer(unsafe.SliceData(m.whole)))
	return offset < uintptr(len(m.whole)) && len(data) <= len(m.whole)-int(offset)
}

// Find returns a module's resource, such as java/lang/Object.class of
// java.base. The bytes are read-only.
func (m *Image) Find(module, name string) ([]byte, bool, error) {
	content, found, err := m.resource(module, name)
	if err != nil {
		return nil, false, fmt.Errorf("%s: reading %s/%s: %w", m.path, module, name, err)
	}
	return content, found, nil
}

// ModuleOf names the module that has classes in a package, such as java/lang.
func (m *Image) ModuleOf(pkg string) (string, bool) {
	if strings.Contains(pkg, ".") {
		return "", false
	}
	// A row for each module with such a folder: whether it is empty there, and the module's name.
	rows, _, err := m.resource("packages", strings.ReplaceAll(pkg, "/", "."))
	for ; err == nil && len(rows) >= 8; rows = rows[8:] {
		if m.word(rows, 0) == 0 {
			name, ok := m.text(uint64(m.word(rows, 1)))
			return string(name), ok
		}
	}
	return "", false
}

func (m *Image) word(table []byte, i uint32) uint32 { return m.order.Uint32(table[4*int(i):]) }

// text is the string at an offset in the table of strings.
func (m *Image) text(offset uint64) ([]byte, bool) {
	if offset >= uint64(len(m.strings)) {
		return nil, false
	}
	text, _, ok := bytes.Cut(m.strings[offset:], []byte{0})
	return text, ok
}

// A location holds the attributes of a resource, by kind.
type location [attributeKinds]uint64

const (
	attributeEnd = iota
	attributeModule
	attributeParent
	attributeBase
	attributeExtension
	attributeOffset
	attributeCompressedSize // 0 if stored
	attributeSize
	attributeKinds
)

func (m *Image) resource(module, name string) ([]byte, bool, error) {
	var buffer [128]byte
	path := append(append(append(append(buffer[:0], '/'), module...), '/'), name...)
	loc, found, err := m.locate(path)
	if !found {
		return nil, false, err
	}
	start, size, compressed := loc[attributeOffset], loc[attributeSize], loc[attributeCompressedSize] != 0
	if compressed {
		size = loc[attributeCompressedSize]
	}
	content, err := m.stored(start, size)
	if compressed && err == nil {
		if content, err = m.expand(content); err == nil && uint64(len(content)) != loc[attributeSize] {
			err = errDamaged
		}
	}
	return content, err == nil, err
}

func (m *Image) stored(start, size uint64) ([]byte, error) {
	total := uint64(len(m.resources))
	if m.unread != nil {
		total = uint64(m.unread.Size())
	}
	if start > total || size > total-start {
		return nil, errDamaged
	} else if m.unread == nil {
		return m.resources[start : start+size : start+size], nil
	}
	content := make([]byte, size)
	if n, err := m.unread.ReadAt(content, int64(start)); n < len(content) {
		return nil, err
	}
	return content, nil
}

func hash(path []byte, seed uint32) uint32 {
	for _, b := range path {
		seed = seed*hashMultiplier ^ uint32(b)
	}
	return seed &^ (1 << 31)
}

func (m *Image) locate(path []byte) (loc location, found bool, err error) {
	if m.length == 0 {
		return loc, false, errors.New("the image is closed")
	}
	var slot uint32
	switch redirect := int32(m.word(m.redirects, hash(path, hashMultiplier)%m.length)); {
	case redirect == 0:
		return loc, false, nil
	case redirect < 0:
		slot = uint32(-1 - redirect)
	default:
		slot = hash(path, uint32(redirect)) % m.length
	}
	if slot >= m.length {
		return loc, false, errDamaged
	}
	if loc, err = m.location(int(m.word(m.offsets, slot))); err != nil {
		return loc, false, err
	}
	// The hash is perfect only for names that are present: others land on any entry.
	found, err = m.isNamed(&loc, path)
	return loc, found, err
}

func (m *Image) location(at int) (loc location, err error) {
	for at < len(m.locations) {
		kind, size := m.locations[at]>>3, int(m.locations[at]&7)+1
		if kind == attributeEnd {
			return loc, nil
		}
		if at++; kind >= attributeKinds || at+size > len(m.locations) {
			break
		}
		for _, b := range m.locations[at : at+size] {
			loc[kind] = loc[kind]<<8 | uint64(b)
		}
		at += size
	}
	return loc, errDamaged
}

// isNamed compares path with /module/parent/base.extension, less its empty parts.
func (m *Image) isNamed(loc *location, path []byte) (bool, error) {
	var buffer [128]byte
	name := buffer[:0]
	for _, part := range [...]struct {
		kind          int
		before, after string
	}{{attributeModule, "/", "/"}, {attributeParent, "", "/"}, {attributeBase, "", ""}, {attributeExtension, ".", ""}} {
		text, ok := m.text(loc[part.kind])
		if !ok {
			return false, errDamaged
		}
		if len(text) > 0 {
			name = append(append(append(name, part.before...), text...), part.after...)
		}
	}
	return bytes.Equal(name, path), nil
}
