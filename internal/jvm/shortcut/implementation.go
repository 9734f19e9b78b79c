package shortcut

import (
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Implementation returns a hidden class that implements an interface with native
// methods like the given ones, in their order, for the caller to bind. It has no
// constructor, and one field: a long.
func Implementation(t *vm.Thread, of *class.Class, methods []*class.Method) (*class.Class, error) {
	name, d := of.Name+"$$Go", vm.Definition{Loader: of.Loader, Lookup: of}
	if of.Loader.Privileged { // whose classes would get the JDK's rights and natives
		loader, err := t.SystemLoader()
		if err != nil {
			return nil, err
		}
		name, d = name[strings.LastIndexByte(name, '/')+1:], vm.Definition{Loader: loader}
	}
	a := newAssembler(name)
	a.interfaces = []uint16{a.class(of.Name)}
	a.field(classfile.Private, "value", "J")
	for _, m := range methods {
		a.method(classfile.Public|classfile.Native, m.Name, m.Descriptor, 0, nil)
	}
	return (&site{t: t}).define(a, d)
}
