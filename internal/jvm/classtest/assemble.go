package classtest

import (
	"encoding/binary"
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A Class is a class file to assemble. It checks nothing, so it can be as wrong as a test needs.
type Class struct {
	Minor, Major    uint16
	Flags           classfile.Flags
	Name, Super     string
	Interfaces      []string
	Fields, Methods []Member
	Attributes      []Attribute
}

// A Member is a field or method.
type Member struct {
	Flags            classfile.Flags
	Name, Descriptor string
	Attributes       []Attribute
}

// Parts are the pieces of a binary structure. An int, a bytecode.Op or a
// classfile.Tag is one byte; a U2, or the index of a string (as Utf8) or a
// Constant, two; a U4 four. Parts can nest.
type Parts []any

type (
	// U2 is a two-byte number.
	U2 int
	// U4 is a four-byte number.
	U4 int
	// A Constant is a pool entry, from its tag on.
	Constant Parts
)

// An Attribute is a name and a body.
type Attribute struct {
	Name string
	Body Parts
}

// ClassRef is a Class constant.
func ClassRef(name string) Constant { return Constant{classfile.TagClass, name} }

// Ref is a constant for a member written as "class name descriptor".
func Ref(member string) Constant {
	words, tag := strings.Fields(member), classfile.TagFieldref
	if words[2][0] == '(' {
		tag = classfile.TagMethodref
	}
	return Constant{tag, ClassRef(words[0]), Constant{classfile.TagNameAndType, words[1], words[2]}}
}

// sized is parts after their length in four bytes.
type sized Parts

// Code is a Code attribute. Each handler is start, end, target and class.
func Code(maxStack, maxLocals int, code Parts, handlers []Parts, attributes ...Attribute) Attribute {
	return Attribute{"Code", Parts{U2(maxStack), U2(maxLocals), sized(code), list(handlers), list(attributes)}}
}

func list[T any](items []T) Parts {
	parts := Parts{U2(len(items))}
	for _, item := range items {
		parts = append(parts, item)
	}
	return parts
}

// Bytes assembles the class.
func (c *Class) Bytes() []byte {
	a := assembler{indexes: map[string]int{}, next: 1}
	var super any = U2(0)
	if c.Super != "" {
		super = ClassRef(c.Super)
	}
	var interfaces []Constant
	for _, name := range c.Interfaces {
		interfaces = append(interfaces, ClassRef(name))
	}
	body := a.encode(nil, U2(c.Flags), ClassRef(c.Name), super, list(interfaces), list(c.Fields), list(c.Methods), list(c.Attributes))
	return append(append(a.encode(nil, U4(0xcafebabe), U2(c.Minor), U2(c.Major), U2(a.next)), a.pool...), body...)
}

type assembler struct {
	pool    []byte
	indexes map[string]int
	next    int
}

func (a *assembler) intern(entry []byte) U2 {
	if a.indexes[string(entry)] == 0 {
		a.indexes[string(entry)], a.pool = a.next, append(a.pool, entry...)
		if a.next++; classfile.Tag(entry[0]).Size() == 8 {
			a.next++
		}
	}
	return U2(a.indexes[string(entry)])
}

func (a *assembler) encode(out []byte, parts ...any) []byte {
	for _, part := range parts {
		switch p := part.(type) {
		case int:
			out = append(out, byte(p))
		case bytecode.Op:
			out = append(out, byte(p))
		case classfile.Tag:
			out = append(out, byte(p))
		case U2:
			out = binary.BigEndian.AppendUint16(out, uint16(p))
		case U4:
			out = binary.BigEndian.AppendUint32(out, uint32(p))
		case string:
			out = a.encode(out, a.intern(append(a.encode(nil, classfile.TagUtf8, U2(len(p))), p...)))
		case Constant:
			out = a.encode(out, a.intern(a.encode(nil, p...)))
		case Parts:
			out = a.encode(out, p...)
		case sized:
			body := a.encode(nil, p...)
			out = append(a.encode(out, U4(len(body))), body...)
		case Attribute:
			out = a.encode(out, p.Name, sized(p.Body))
		case Member:
			out = a.encode(out, U2(p.Flags), p.Name, p.Descriptor, list(p.Attributes))
		default:
			panic("classtest: a part of an unknown type")
		}
	}
	return out
}
