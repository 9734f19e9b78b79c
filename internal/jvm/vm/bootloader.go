package vm

import "github.com/tenure/tenure/internal/jvm/class"

// findInImage serves only java.base until the modules are defined, and then
// only those of the boot loader.
func (ld *Loading) findInImage(name string) (*class.Class, error) {
	t := ld.t
	classes := t.vm.Classes
	module := t.vm.moduleFor(classes.Boot, name)
	if module.Name == "" {
		return ld.findAppended(name)
	}
	data, found, err := t.vm.Image.Find(module.Name, name+".class")
	if err != nil {
		return nil, class.Errorf("ClassFormatError", "%v", err)
	}
	if !found {
		return nil, nil
	}
	return ld.DefineClass(Definition{Loader: classes.Boot, Name: name, Bytes: data, fromImage: true})
}

// findAppended serves -Xbootclasspath/a.
func (ld *Loading) findAppended(name string) (*class.Class, error) {
	data, location, err := ld.t.vm.Appended.Find(name + ".class")
	if err != nil {
		return nil, class.Errorf("ClassFormatError", "%v", err)
	}
	if location == "" {
		return nil, nil
	}
	return ld.DefineClass(Definition{Loader: ld.t.vm.Classes.Boot, Name: name, Bytes: data, Source: location, appended: true})
}

// isLibrary reports whether c is the JDK's, and not merely appended to its boot loader.
func (vm *VM) isLibrary(c *class.Class) bool { return c.Loader.Privileged && !vm.stateOf(c).appended }
