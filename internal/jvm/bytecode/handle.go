package bytecode

import (
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// InvokeFor returns the bytecode that calls a method as a handle of some
// reference kind does (JVMS 5.4.3.5), or Nop if the kind is a field's.
func InvokeFor(refKind uint8) Op {
	switch refKind {
	case classfile.RefInvokeVirtual:
		return Invokevirtual
	case classfile.RefInvokeStatic:
		return Invokestatic
	case classfile.RefInvokeSpecial, classfile.RefNewInvokeSpecial:
		return Invokespecial
	case classfile.RefInvokeInterface:
		return Invokeinterface
	}
	return Nop
}
