package bytecode

import (
	"bytes"
	"slices"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// HasSame reports whether a class file declares m, a method of the file in, with the
// same instructions and handlers. Where it cannot tell, it says no.
func HasSame(f, in *classfile.File, m *classfile.Method) bool {
	i := slices.IndexFunc(f.Methods, func(other classfile.Method) bool { return other.Name == m.Name && other.Descriptor == m.Descriptor })
	if i < 0 {
		return false
	}
	code := &f.Methods[i].Code
	if !bytes.Equal(code.Bytes, m.Code.Bytes) || !slices.Equal(code.Handlers(), m.Code.Handlers()) {
		return false
	}
	for op, err := Decode(code.Bytes, 0); err == nil; op, err = Decode(code.Bytes, op.Next) {
		switch op.Op {
		case Invokedynamic:
			return false
		case Ldc, LdcW, Ldc2W, Getstatic, Putstatic, Getfield, Putfield, Invokevirtual, Invokespecial, Invokestatic, Invokeinterface,
			New, Anewarray, Checkcast, Instanceof, Multianewarray:
			if index := uint16(op.Index); meaningOf(&f.Pool, index) != meaningOf(&in.Pool, index) {
				return false
			}
		}
	}
	return true
}

type meaning struct {
	tag   classfile.Tag
	bits  uint64
	texts [5]string
}

func meaningOf(p *classfile.Pool, index uint16) meaning {
	owner, name, descriptor := p.Member(index)
	return meaning{p.Tag(index), p.Bits(index), [...]string{p.ClassName(index), p.String(index), p.ClassName(owner), name, descriptor}}
}
