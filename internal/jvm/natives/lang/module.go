package lang

import (
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
)

// The library checks its arguments before it tells the VM.
var module = native.Class("java/lang/Module",
	native.Proc5("defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", defineModule),
	native.Proc2("addReads0(Ljava/lang/Module;Ljava/lang/Module;)V", func(t *native.Thread, from, to native.Handle) error {
		if to == native.Null {
			t.Loading.ModuleOf(from).AddReads(class.AllUnnamed)
		} else {
			t.Loading.ModuleOf(from).AddReads(t.Loading.ModuleOf(to).ID)
		}
		return nil
	}),
	native.Proc3("addExports0(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", func(t *native.Thread, from, pkg, to native.Handle) error {
		t.Loading.ModuleOf(from).AddExports(internalName(t, pkg), t.Loading.ModuleOf(to).ID)
		return nil
	}),
	exportTo("addExportsToAll0(Ljava/lang/Module;Ljava/lang/String;)V", class.Everyone),
	exportTo("addExportsToAllUnnamed0(Ljava/lang/Module;Ljava/lang/String;)V", class.AllUnnamed),
)

func exportTo(signature string, group int32) native.Method {
	return native.Proc2(signature, func(t *native.Thread, from, pkg native.Handle) error {
		t.Loading.ModuleOf(from).AddExports(internalName(t, pkg), group)
		return nil
	})
}

func defineModule(t *native.Thread, object native.Handle, open bool, version, location, packageArray native.Handle) error {
	name, loader := t.Symbol(t.Field(object, library.ModuleName).Handle()), t.Loading.LoaderOf(t.Field(object, library.ModuleLoader).Handle())
	m := t.VM().Classes.Base
	if name != m.Name || !loader.IsBoot() {
		m = &class.Module{Name: name, Loader: loader, Open: open}
	}
	m.Version, m.Location = t.Symbol(version), t.Symbol(location)
	var packages []string
	if packageArray != native.Null {
		packages = make([]string, t.Length(packageArray))
	}
	for i := range packages {
		packages[i] = internalName(t, t.Element(packageArray, i).Handle())
		if !loader.Privileged && strings.HasPrefix(packages[i]+"/", "java/") {
			return class.Errorf("IllegalArgumentException", "Class loader (instance of): %s tried to define prohibited package name: %s",
				t.ClassOf(t.Loading.LoaderObject(loader)).JavaName(), class.Dotted(packages[i]))
		}
	}
	if err := loader.AddModule(m, packages); err != nil {
		return err
	}
	return t.Loading.RegisterModule(object, m)
}
