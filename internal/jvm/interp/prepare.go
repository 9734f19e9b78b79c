package interp

import (
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Prepare implements [vm.Engine].
func (in *interpreter) Prepare(t *vm.Thread, code *ir.Code) error {
	defer t.Release(t.Mark())
	for i := range code.Instrs {
		if code.Instrs[i].Op != ir.Resolve {
			continue
		}
		f := vm.Frame{Method: code.Method, BCI: code.BCI(i)}
		decoded, _ := bytecode.Decode(f.Method.Code.Bytes, f.BCI) // it was decoded once before
		if !resolvesUnseen(in.vm, f.Method.Version, decoded) {
			continue
		}
		// Such an instruction is only replaced, never run, so the step needs no frame.
		s := step{Stack: &vm.Stack{Position: vm.Position{PC: &code.Instrs[i]}}, in: in, t: t}
		if err := s.replace(f, decoded); err != nil {
			if _, err := t.Catch(err); err != nil { // it is thrown again if the instruction is reached
				return err
			}
		}
	}
	return nil
}

// resolvesUnseen reports whether resolving a bytecode would run none of the
// program's code: no loader of its own, no initializer and no bootstrap method.
func resolvesUnseen(machine *vm.VM, caller *class.Version, in bytecode.Instruction) bool {
	pool, index := &caller.File.Pool, uint16(in.Index)
	known := func(index uint16) *class.Class {
		name := pool.ClassName(index)
		if index == caller.File.ThisIndex {
			return caller.Class
		} else if caller.Loader.Permanent && strings.HasPrefix(name, "java/") {
			return machine.Classes.Boot.Find(name)
		}
		return caller.Loader.Find(name)
	}
	if in.Op == bytecode.Newarray {
		return true
	}
	switch pool.Tag(index) {
	case classfile.TagString:
		return true
	case classfile.TagClass:
		c := known(index)
		return c != nil && (in.Op != bytecode.New || c.IsInitialized() && c.Name != "java/lang/Class")
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		classIndex, name, descriptor := pool.Member(index)
		c := known(classIndex)
		if c != nil && (in.Op == bytecode.Getstatic || in.Op == bytecode.Putstatic) {
			f := c.FindField(name, descriptor)
			return f != nil && f.Class.IsInitialized()
		}
		return c != nil && !ir.TakesAppendix(pool, in.Op, index) && (in.Op != bytecode.Invokestatic || c.IsInitialized())
	}
	return false
}
