package classfile

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// Tag is the kind of a constant pool entry.
type Tag uint8

// The tags of JVMS 4.4.
const (
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// Size is the number of bytes that follow the tag (for Utf8, those of its
// length), or 0 if the tag is unknown.
func (t Tag) Size() int {
	switch t {
	case TagUtf8, TagClass, TagString, TagMethodType, TagModule, TagPackage:
		return 2
	case TagMethodHandle:
		return 3
	case TagInteger, TagFloat, TagFieldref, TagMethodref, TagInterfaceMethodref,
		TagNameAndType, TagDynamic, TagInvokeDynamic:
		return 4
	case TagLong, TagDouble:
		return 8
	}
	return 0
}

// The reference kinds of a method handle (JVMS 5.4.3.5).
const (
	RefGetField = 1 + iota
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// Pool is a constant pool, decoded on demand.
type Pool struct {
	data []byte // the whole file

	// The offset of the byte after each tag; 0 for index 0 and after a long or double.
	// Those from the first that needs more than 16 bits on are far.
	near []uint16
	far  []uint32
}

// Len is one more than the highest index.
func (p *Pool) Len() int { return len(p.near) + len(p.far) }

func (p *Pool) offset(i uint16) int {
	if int(i) < len(p.near) {
		return int(p.near[i])
	} else if j := int(i) - len(p.near); j < len(p.far) {
		return int(p.far[j])
	}
	return 0
}

// setOffset is for entries in their order, in a pool that starts with all of them near.
func (p *Pool) setOffset(i, offset int) {
	if offset <= math.MaxUint16 {
		p.near[i] = uint16(offset)
		return
	}
	if p.far == nil {
		p.near, p.far = p.near[:i], make([]uint32, len(p.near)-i)
	}
	p.far[i-len(p.near)] = uint32(offset)
}

// Tag is the kind of entry i, or 0 if there is no such entry.
func (p *Pool) Tag(i uint16) Tag {
	if at := p.offset(i); at != 0 {
		return Tag(p.data[at-1])
	}
	return 0
}

func u16(b []byte) uint16 { return binary.BigEndian.Uint16(b) }

// operand reads the two bytes that lie skip bytes into the body of a valid entry.
func (p *Pool) operand(i uint16, skip int) uint16 { return p.u16At(p.offset(i) + skip) }

// start is where the body of entry i starts if it has a tag from first to last, or else 0.
func (p *Pool) start(i uint16, first, last Tag) int {
	if at := p.offset(i); at != 0 && Tag(p.data[at-1])-first <= last-first {
		return at
	}
	return 0
}

func (p *Pool) u16At(at int) uint16 { return uint16(p.data[at+1]) | uint16(p.data[at])<<8 }

// Utf8 is the text of a Utf8 entry.
func (p *Pool) Utf8(i uint16) string {
	at := p.start(i, TagUtf8, TagUtf8)
	if at == 0 {
		return ""
	}
	text := p.data[at+2:][:p.u16At(at)]
	return unsafe.String(unsafe.SliceData(text), len(text)) // immutable by invariant 1
}

// Bits is the raw value of an Integer, Float, Long or Double entry, zero-extended.
func (p *Pool) Bits(i uint16) uint64 {
	switch p.Tag(i) {
	case TagInteger, TagFloat:
		return uint64(binary.BigEndian.Uint32(p.data[p.offset(i):]))
	case TagLong, TagDouble:
		return binary.BigEndian.Uint64(p.data[p.offset(i):])
	default:
		return 0
	}
}

func (p *Pool) text(i uint16, tag Tag) string {
	if at := p.start(i, tag, tag); at != 0 {
		return p.Utf8(p.u16At(at))
	}
	return ""
}

// ClassName is the name in a Class entry: java/lang/Object, or an array's descriptor.
func (p *Pool) ClassName(i uint16) string { return p.text(i, TagClass) }

// String is the text of a String entry.
func (p *Pool) String(i uint16) string { return p.text(i, TagString) }

// MethodType is the descriptor of a MethodType entry.
func (p *Pool) MethodType(i uint16) string { return p.text(i, TagMethodType) }

// NameAndType reads a NameAndType entry.
func (p *Pool) NameAndType(i uint16) (name, descriptor string) {
	if at := p.start(i, TagNameAndType, TagNameAndType); at != 0 {
		return p.Utf8(p.u16At(at)), p.Utf8(p.u16At(at + 2))
	}
	return "", ""
}

// Member reads a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) Member(i uint16) (classIndex uint16, name, descriptor string) {
	at := p.start(i, TagFieldref, TagInterfaceMethodref)
	if at == 0 {
		return 0, "", ""
	}
	name, descriptor = p.NameAndType(p.u16At(at + 2))
	return p.u16At(at), name, descriptor
}

// Owner is the Class entry of a member.
func (p *Pool) Owner(i uint16) uint16 {
	if at := p.start(i, TagFieldref, TagInterfaceMethodref); at != 0 {
		return p.u16At(at)
	}
	return 0
}

// DescriptorIndex is the Utf8 entry with the descriptor of a member or of a dynamic entry.
func (p *Pool) DescriptorIndex(i uint16) uint16 {
	if at := p.start(p.NameAndTypeIndex(i), TagNameAndType, TagNameAndType); at != 0 {
		return p.u16At(at + 2)
	}
	return 0
}

// Descriptor is that of a member or of a dynamic entry.
func (p *Pool) Descriptor(i uint16) string { return p.Utf8(p.DescriptorIndex(i)) }

// MethodHandle reads a MethodHandle entry.
func (p *Pool) MethodHandle(i uint16) (refKind uint8, member uint16) {
	if p.Tag(i) != TagMethodHandle {
		return 0, 0
	}
	return p.data[p.offset(i)], p.operand(i, 1)
}

// Dynamic reads a Dynamic or InvokeDynamic entry; bootstrap indexes File.Bootstraps.
func (p *Pool) Dynamic(i uint16) (bootstrap uint16, name, descriptor string) {
	if t := p.Tag(i); t != TagDynamic && t != TagInvokeDynamic {
		return 0, "", ""
	}
	name, descriptor = p.NameAndType(p.operand(i, 2))
	return p.operand(i, 0), name, descriptor
}

// NameAndTypeIndex is the NameAndType entry of a member or of a dynamic entry.
func (p *Pool) NameAndTypeIndex(i uint16) uint16 {
	switch p.Tag(i) {
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagDynamic, TagInvokeDynamic:
		return p.operand(i, 2)
	default:
		return 0
	}
}

// Bytes returns the whole class file.
func (f *File) Bytes() []byte { return f.Pool.data }
