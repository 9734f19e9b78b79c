package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// jlink wraps a resource once for each codec that it applies. A wrapper's header
// holds the magic, the packed size (8 bytes), the real size (8), the codec's
// name (4), its settings (4) and a flag.
const (
	wrapperMagic = 0xcafefafa
	wrapperSize  = 29
	maxWrappers  = 8
	maxResource  = 1 << 30
)

func (m *Image) expand(content []byte) ([]byte, error) {
	for range maxWrappers {
		if len(content) < wrapperSize || m.order.Uint32(content) != wrapperMagic {
			return content, nil
		}
		size := m.order.Uint64(content[12:])
		codec, ok := m.text(uint64(m.order.Uint32(content[20:])))
		if !ok || size > maxResource {
			return nil, errDamaged
		}
		var err error
		switch packed := content[wrapperSize:]; string(codec) {
		case "zip":
			content, err = inflate(packed, int64(size))
		case "compact-cp":
			content, err = m.restorePool(packed, int(size))
		default:
			err = fmt.Errorf("compression %q is not supported", codec)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, errDamaged
}

func inflate(packed []byte, size int64) ([]byte, error) {
	stream, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	// Asking for one byte more makes the reader reach the checksum.
	return io.ReadAll(io.LimitReader(stream, size+1))
}

// compact-cp moves a class's strings to the image's table, and leaves these in their place.
const (
	tagSharedString     = 23
	tagSharedDescriptor = 25
)

// A cursor consumes a packed class. After a short read it yields zeros.
type cursor struct {
	rest    []byte
	damaged bool
}

func (c *cursor) take(n int) []byte {
	if n > len(c.rest) {
		c.rest, c.damaged = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

// number reads a big-endian number of n bytes.
func (c *cursor) number(n int) (value int) {
	for _, b := range c.take(n) {
		value = value<<8 | int(b)
	}
	return value
}

// varint reads four bytes or, if the top bit is set, as many as the next two bits say.
func (c *cursor) varint() int {
	lead, more := c.number(1), 3
	if lead&0x80 != 0 {
		lead, more = lead&0x1f, max(lead>>5&3-1, 0)
	}
	return lead<<(8*more) | c.number(more)
}

func (m *Image) sharedString(c *cursor) []byte {
	text, ok := m.text(uint64(c.varint()))
	c.damaged = c.damaged || !ok
	return text
}

// sharedDescriptor puts a package and a class name after each L of a skeleton.
func (m *Image) sharedDescriptor(c *cursor) (text []byte) {
	skeleton := m.sharedString(c)
	names := cursor{rest: c.take(c.varint())}
	for _, b := range skeleton {
		if text = append(text, b); b != 'L' {
			continue
		}
		if pkg := m.sharedString(&names); len(pkg) > 0 {
			text = append(append(text, pkg...), '/')
		}
		if text = append(text, m.sharedString(&names)...); len(text) > math.MaxUint16 {
			break
		}
	}
	c.damaged = c.damaged || names.damaged
	return text
}

// restorePool turns a class packed by compact-cp back into a class file.
func (m *Image) restorePool(packed []byte, size int) ([]byte, error) {
	c := cursor{rest: packed}
	out := bytes.Clone(c.take(8)) // the magic and the version
	count := c.number(2)
	out = binary.BigEndian.AppendUint16(out, uint16(count))
	for i := 1; i < count && !c.damaged; i++ {
		var text []byte
		switch tag := classfile.Tag(c.number(1)); tag {
		case tagSharedString:
			text = m.sharedString(&c)
		case tagSharedDescriptor:
			text = m.sharedDescriptor(&c)
		case classfile.TagUtf8:
			text = c.take(c.number(2))
		case classfile.TagLong, classfile.TagDouble:
			i++
			fallthrough
		default:
			c.damaged = c.damaged || tag.Size() == 0
			out = append(append(out, byte(tag)), c.take(tag.Size())...)
			continue
		}
		if len(text) > math.MaxUint16 || len(out) > size {
			return nil, errDamaged
		}
		out = append(binary.BigEndian.AppendUint16(append(out, byte(classfile.TagUtf8)), uint16(len(text))), text...)
	}
	if c.damaged {
		return nil, errDamaged
	}
	return append(out, c.rest...), nil
}
