package shortcut

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// NativeMethod returns a static method that runs Go code, in a hidden class of the boot loader.
func NativeMethod(t *vm.Thread, className, name, descriptor string, code *vm.Native) (*class.Method, error) {
	a := newAssembler(className)
	a.method(classfile.Static|classfile.Native, name, descriptor, 0, nil)
	c, err := (&site{t: t}).define(a, vm.Definition{Loader: t.VM().Classes.Boot})
	if err != nil {
		return nil, err
	}
	t.VM().Bind(&c.Methods[0], code)
	return &c.Methods[0], t.Linking.Initialize(c)
}
