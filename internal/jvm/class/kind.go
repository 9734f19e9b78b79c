package class

import (
	"strings"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A Kind is the first letter of a descriptor, with arrays counted as references.
type Kind byte

// The kinds of value.
const (
	Boolean   Kind = 'Z'
	Byte      Kind = 'B'
	Char      Kind = 'C'
	Short     Kind = 'S'
	Int       Kind = 'I'
	Long      Kind = 'J'
	Float     Kind = 'F'
	Double    Kind = 'D'
	Reference Kind = 'L'
	Void      Kind = 'V'
)

// PrimitiveKinds lists the primitive kinds, void included.
const PrimitiveKinds = "ZBCSIJFDV"

// KindOf returns the kind of the first type in a descriptor.
func KindOf(descriptor string) Kind {
	if descriptor[0] == '[' {
		return Reference
	}
	return Kind(descriptor[0])
}

// Size returns the bytes that a field or an array element of this kind takes.
func (k Kind) Size() uintptr {
	switch k {
	case Boolean, Byte:
		return 1
	case Char, Short:
		return 2
	case Long, Double:
		return 8
	}
	return 4
}

// Computational returns the kind that holds a value of this one on the operand stack.
func (k Kind) Computational() Kind {
	if k == Boolean || k == Byte || k == Char || k == Short {
		return Int
	}
	return k
}

// IsWide reports whether the kind takes two slots in bytecode.
func (k Kind) IsWide() bool { return k == Long || k == Double }

// IsFloat reports whether the kind is float or double.
func (k Kind) IsFloat() bool { return k == Float || k == Double }

// AppendKinds appends the kinds of a method descriptor's parameters to params,
// and also returns the kind of its result.
func AppendKinds(params []Kind, descriptor string) ([]Kind, Kind) {
	rest := descriptor[1:]
	for rest[0] != ')' {
		params = append(params, KindOf(rest))
		_, rest = classfile.NextType(rest)
	}
	return params, KindOf(rest[1:])
}

// WidensTo reports whether a widening primitive conversion (JLS 5.1.2) leads from k to another kind.
func (k Kind) WidensTo(other Kind) bool {
	const order = "BSIJFD"
	if k == Char {
		k = Short
	}
	rank := strings.IndexByte(order, byte(k))
	return rank >= 0 && rank < strings.IndexByte(order, byte(other))
}
