package classfile

import (
	"encoding/binary"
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
	data    []byte   // the whole file
	offsets []uint32 // of the byte after each tag; 0 for index 0 and after a long or double
}

// Len is one more than the highest index.
func (p *Pool) Len() int { return len(p.offsets) }

// Tag is the kind of entry i, or 0 if there is no such entry.
func (p *Pool) Tag(i uint16) Tag {
	if int(i) >= len(p.offsets) || p.offsets[i] == 0 {
		return 0
	}
	return Tag(p.data[p.offsets[i]-1])
}

func u16(b []byte) uint16 { return binary.BigEndian.Uint16(b) }

// operand reads the two bytes that lie skip bytes into the body of a valid entry.
func (p *Pool) operand(i uint16, skip uint32) uint16 { return u16(p.data[p.offsets[i]+skip:]) }

// Utf8 is the text of a Utf8 entry.
func (p *Pool) Utf8(i uint16) string {
	if p.Tag(i) != TagUtf8 {
		return ""
	}
	body := p.data[p.offsets[i]:]
	text := body[2 : 2+int(u16(body))]
	return unsafe.String(unsafe.SliceData(text), len(text)) // immutable by invariant 1
}

// Bits is the raw value of an Integer, Float, Long or Double entry, zero-extended.
func (p *Pool) Bits(i uint16) uint64 {
	switch p.Tag(i) {
	case TagInteger, TagFloat:
		return uint64(binary.BigEndian.Uint32(p.data[p.offsets[i]:]))
	case TagLong, TagDouble:
		return binary.BigEndian.Uint64(p.data[p.offsets[i]:])
	default:
		return 0
	}
}

func (p *Pool) text(i uint16, tag Tag) string {
	if p.Tag(i) != tag {
		return ""
	}
	return p.Utf8(p.operand(i, 0))
}

// ClassName is the name in a Class entry: java/lang/Object, or an array's descriptor.
func (p *Pool) ClassName(i uint16) string { return p.text(i, TagClass) }

// String is the text of a String entry.
func (p *Pool) String(i uint16) string { return p.text(i, TagString) }

// MethodType is the descriptor of a MethodType entry.
func (p *Pool) MethodType(i uint16) string { return p.text(i, TagMethodType) }

// NameAndType reads a NameAndType entry.
func (p *Pool) NameAndType(i uint16) (name, descriptor string) {
	if p.Tag(i) != TagNameAndType {
		return "", ""
	}
	return p.Utf8(p.operand(i, 0)), p.Utf8(p.operand(i, 2))
}

// Member reads a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) Member(i uint16) (classIndex uint16, name, descriptor string) {
	if t := p.Tag(i); t < TagFieldref || t > TagInterfaceMethodref {
		return 0, "", ""
	}
	name, descriptor = p.NameAndType(p.operand(i, 2))
	return p.operand(i, 0), name, descriptor
}

// MethodHandle reads a MethodHandle entry.
func (p *Pool) MethodHandle(i uint16) (refKind uint8, member uint16) {
	if p.Tag(i) != TagMethodHandle {
		return 0, 0
	}
	return p.data[p.offsets[i]], p.operand(i, 1)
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
