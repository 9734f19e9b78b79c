package vm

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classpath"
)

// findInImage serves only java.base until the modules are defined, and then
// only those of the boot loader.
func (ld *Loading) findInImage(name string) (*class.Class, error) {
	t := ld.t
	classes := t.vm.Classes
	module := t.vm.moduleFor(classes.Boot, name)
	if module.Name == "" {
		return ld.findAppended(name)
	}
	if data, location, err := t.vm.patches.find(module.Name, name+".class"); err != nil {
		return nil, class.Errorf("ClassFormatError", "%v", err)
	} else if location != "" {
		return ld.DefineClass(Definition{Loader: classes.Boot, Name: name, Bytes: data, Source: location, patched: true})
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

// patches serves --patch-module for the boot loader. The library's loaders read their own modules' patches.
type patches struct{ byModule map[string]*classpath.Path }

func (p *patches) open(cfg LibraryConfig) {
	p.byModule = map[string]*classpath.Path{}
	for i := 0; ; i++ {
		patch, given := cfg.Property(PatchProperty + strconv.Itoa(i))
		if !given {
			return
		}
		module, list, _ := strings.Cut(patch, "=")
		if _, twice := p.byModule[module]; !twice { // which the library refuses
			p.byModule[module] = classpath.OpenPath(list)
		}
	}
}

func (p *patches) find(module, name string) (data []byte, location string, err error) {
	if path := p.byModule[module]; path != nil {
		return path.Find(name)
	}
	return nil, "", nil
}

// Close closes the jars.
func (p *patches) Close() (err error) {
	for _, path := range p.byModule {
		err = errors.Join(err, path.Close())
	}
	return err
}
