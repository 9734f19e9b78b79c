// Package instrument has the natives of java.lang.instrument. Each is given the
// number of its agent, and the library has checked what that agent may do.
package instrument

import (
	"errors"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/agent"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

type handle = native.Handle

// Sets are the natives of this area.
var Sets = []native.Set{native.Class(agent.Implementation,
	native.Proc1("loadAgent0(Ljava/lang/String;)V", startFromJar),
	native.Func2("jarFile(J)Ljava/lang/String;", func(t *native.Thread, _ handle, number int64) (handle, error) {
		a, err := agent.ByNumber(t.VM(), number)
		if err != nil {
			return native.Null, err
		}
		return t.NewString(a.Jar)
	}),
	native.Func2("isRetransformClassesSupported0(J)Z", func(t *native.Thread, _ handle, number int64) (bool, error) {
		a, err := agent.ByNumber(t.VM(), number)
		return err == nil && a.CanRetransform, err
	}),
	setInUse("setHasTransformers(JZ)V", false),
	setInUse("setHasRetransformableTransformers(JZ)V", true),
	native.Proc4("setNativeMethodPrefixes(J[Ljava/lang/String;Z)V", setPrefixes),
	native.Leaf3("isModifiableClass0(JLjava/lang/Class;)Z", func(l native.Leaf, _ object.Ref, _ int64, mirror object.Ref) bool {
		return vm.IsModifiable(l.FromMirror(mirror))
	}),
	native.Proc3("retransformClasses0(J[Ljava/lang/Class;)V", retransform),
	native.Proc3("redefineClasses0(J[Ljava/lang/instrument/ClassDefinition;)V", redefine),
	native.Func2("getAllLoadedClasses0(J)[Ljava/lang/Class;", func(t *native.Thread, _ handle, _ int64) (handle, error) {
		return t.LoadedClasses(func(*class.Class) bool { return true })
	}),
	native.Func3("getInitiatedClasses0(JLjava/lang/ClassLoader;)[Ljava/lang/Class;", func(t *native.Thread, _ handle, _ int64, loader handle) (handle, error) {
		l := t.Loading.LoaderOf(loader)
		return t.LoadedClasses(func(c *class.Class) bool {
			element := c.Element()
			return element.IsPrimitive() || l.Find(element.Name) == element
		})
	}),
	native.Func3("getObjectSize0(JLjava/lang/Object;)J", func(t *native.Thread, _ handle, _ int64, of handle) (size int64, _ error) {
		if of == native.Null {
			return 0, vm.NullPointer()
		}
		t.WithLeaf(func(l native.Leaf) { size = int64(l.VM().Heap.SizeOf(l.Ref(of))) })
		return size, nil
	}),
	native.Proc4("appendToClassLoaderSearch0(JLjava/lang/String;Z)V", func(t *native.Thread, _ handle, _ int64, jar handle, boot bool) error {
		if !boot {
			return agent.AppendToClassPath(t, t.GoString(jar))
		} else if err := t.VM().Appended.AddJar(t.GoString(jar)); err != nil {
			return class.Errorf("IllegalArgumentException", "%s: %v", t.GoString(jar), err)
		}
		return nil
	}),
)}

// startFromJar serves Launcher-Agent-Class.
func startFromJar(t *native.Thread, path handle) error {
	jar, err := agent.ReadJar(t.GoString(path), agent.InJar)
	if err != nil {
		return class.Errorf("InternalError", "agent load/agentmain failed: %v", err)
	}
	jar.Options = new("")
	err = agent.Start(t, jar)
	if f, ok := errors.AsType[*agent.Failure](err); ok {
		return class.Errorf("InternalError", "agent load/agentmain failed: %v", f)
	}
	return err
}

func setInUse(signature string, retransforming bool) native.Method {
	return native.Proc3(signature, func(t *native.Thread, _ handle, number int64, inUse bool) error {
		a, err := agent.ByNumber(t.VM(), number)
		if err == nil {
			a.Group(retransforming).InUse.Store(inUse)
		}
		return err
	})
}

func setPrefixes(t *native.Thread, _ handle, number int64, array handle, retransforming bool) error {
	a, err := agent.ByNumber(t.VM(), number)
	if err != nil {
		return err
	}
	prefixes := make([]string, t.Length(array))
	for i := range prefixes {
		prefixes[i] = t.Symbol(t.Element(array, i).Handle())
	}
	a.Group(retransforming).Prefixes.Store(&prefixes)
	return nil
}

func retransform(t *native.Thread, _ handle, _ int64, mirrors handle) error {
	if mirrors == native.Null {
		return vm.NullPointer()
	}
	all := make([]vm.Redefinition, t.Length(mirrors))
	for i := range all {
		if all[i].Class = t.FromMirror(t.Element(mirrors, i).Handle()); all[i].Class == nil {
			return vm.NullPointer()
		}
	}
	return t.Loading.Redefine(all)
}

func redefine(t *native.Thread, _ handle, _ int64, definitions handle) error {
	all := make([]vm.Redefinition, t.Length(definitions))
	for i := range all {
		definition := t.Element(definitions, i).Handle()
		mirror, err := t.CallMethod(definition, "getDefinitionClass()Ljava/lang/Class;")
		if err != nil {
			return err
		}
		data, err := t.CallMethod(definition, "getDefinitionClassFile()[B")
		if err != nil {
			return err
		}
		all[i] = vm.Redefinition{Class: t.FromMirror(mirror.Handle()), Bytes: vm.CopyOut[byte](t, data.Handle())}
	}
	return t.Loading.Redefine(all)
}
