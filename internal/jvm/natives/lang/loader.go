package lang

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var classLoader = native.Class("java/lang/ClassLoader",
	native.Func7("defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;",
		func(t *native.Thread, loader, name, bytes native.Handle, offset, length int32, domain, source native.Handle) (native.Handle, error) {
			return DefineClass(t, loader, name, bytes, offset, length, domain, source)
		}),
	native.Func7("defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;",
		func(t *native.Thread, loader, name, buffer native.Handle, offset, length int32, domain, source native.Handle) (native.Handle, error) {
			data := native.Bytes(t.Field(buffer, library.BufferAddress).Long()+int64(offset), int(length))
			if !t.VM().Image.Holds(data) {
				data = slices.Clone(data)
			}
			return define(t, vm.Definition{Loader: t.Loading.LoaderOf(loader), Name: internalName(t, name), Bytes: data, Domain: domain, Source: t.GoString(source)})
		}),
	native.Func10("defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;",
		defineWithLookup),
	native.Func1("findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;", func(t *native.Thread, name native.Handle) (native.Handle, error) {
		c, err := t.Loading.FindClass(t.VM().Classes.Boot, internalName(t, name))
		return mirrorOrNull(t, c), err
	}),
	native.Func2("findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;", func(t *native.Thread, this, name native.Handle) (native.Handle, error) {
		return mirrorOrNull(t, t.Loading.LoaderOf(this).Find(internalName(t, name))), nil
	}),
	native.Func0("retrieveDirectives()Ljava/lang/AssertionStatusDirectives;", assertionDirectives),
)

func internalName(t *native.Thread, name native.Handle) string {
	return strings.ReplaceAll(t.Symbol(name), ".", "/")
}

func mirrorOrNull(t *native.Thread, c *class.Class) native.Handle {
	if c == nil {
		return native.Null
	}
	return t.Mirror(c)
}

func define(t *native.Thread, d vm.Definition) (native.Handle, error) {
	c, err := t.Loading.DefineClass(d)
	return mirrorOrNull(t, c), err
}

func definition(t *native.Thread, loader, name, bytes native.Handle, offset, length int32, domain native.Handle) (d vm.Definition, err error) {
	if bytes == native.Null {
		return d, vm.NullPointer()
	}
	if length < 0 {
		return d, class.Errorf("ArrayIndexOutOfBoundsException", "")
	}
	if end := int(offset) + int(length); offset < 0 || end > t.Length(bytes) {
		return d, class.Errorf("ArrayIndexOutOfBoundsException", "Array region %d..%d out of bounds for length %d", offset, end, t.Length(bytes))
	}
	d = vm.Definition{Loader: t.Loading.LoaderOf(loader), Name: internalName(t, name), Domain: domain}
	t.WithLeaf(func(l native.Leaf) { d.Bytes = slices.Clone(vm.Elements[byte](l, l.Ref(bytes))[offset:][:length]) })
	return d, nil
}

// DefineClass defines a class from part of a byte array.
func DefineClass(t *native.Thread, loader, name, bytes native.Handle, offset, length int32, domain, source native.Handle) (native.Handle, error) {
	d, err := definition(t, loader, name, bytes, offset, length, domain)
	if err != nil {
		return native.Null, err
	}
	d.Source = t.GoString(source)
	return define(t, d)
}

func defineWithLookup(t *native.Thread, loader, lookup, name, bytes native.Handle, offset, length int32,
	domain native.Handle, initialize bool, flags int32, data native.Handle,
) (native.Handle, error) {
	const nestmate, hidden, strong, annotations = 1, 2, 4, 8
	d, err := definition(t, loader, name, bytes, offset, length, domain)
	if err != nil {
		return native.Null, err
	}
	d.Lookup, d.Data = t.FromMirror(lookup), data
	d.Hidden, d.Weak, d.Privileged = flags&hidden != 0, flags&(hidden|strong) == hidden, flags&annotations != 0
	if flags&nestmate != 0 {
		if d.NestHost, err = t.Linking.NestHost(d.Lookup); err != nil {
			return native.Null, err
		}
	}
	c, err := t.Loading.DefineClass(d)
	switch {
	case err != nil:
		return native.Null, err
	case initialize:
		return t.Mirror(c), t.Linking.Initialize(c)
	}
	return t.Mirror(c), t.Linking.Link(c)
}

func assertionDirectives(t *native.Thread) (native.Handle, error) {
	directives, err := t.Construct("java/lang/AssertionStatusDirectives", "()V")
	if err != nil {
		return native.Null, err
	}
	for _, group := range []struct {
		packages       bool
		names, enabled *library.Field
	}{{false, library.AssertionClasses, library.AssertionClassEnabled}, {true, library.AssertionPackages, library.AssertionPackageEnabled}} {
		var names []string
		var enabled []bool
		for _, a := range t.VM().Library().Assertions {
			if a.Name == "" && !a.Package {
				t.SetField(directives, library.AssertionDefault, vm.Bool(a.Enabled))
			} else if a.Package == group.packages {
				names, enabled = append(names, class.Dotted(a.Name)), append(enabled, a.Enabled)
			}
		}
		nameArray, err := t.NewStrings(names)
		if err != nil {
			return native.Null, err
		}
		enabledArray, err := vm.NewPrimitives(t, class.Boolean, enabled)
		if err != nil {
			return native.Null, err
		}
		t.SetField(directives, group.names, nameArray.Value())
		t.SetField(directives, group.enabled, enabledArray.Value())
	}
	return directives, nil
}

var bootLoader = native.Class("jdk/internal/loader/BootLoader",
	native.Proc1("setBootLoaderUnnamedModule0(Ljava/lang/Module;)V", func(t *native.Thread, module native.Handle) error {
		return t.Loading.RegisterModule(module, t.VM().Classes.Boot.Unnamed)
	}),
	native.Func0("getSystemPackageNames()[Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
		return t.NewStrings(slices.Sorted(maps.Keys(bootPackages(t))))
	}),
	native.Func1("getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;", func(t *native.Thread, name native.Handle) (native.Handle, error) {
		if location := bootPackages(t)[t.Symbol(name)]; location != "" {
			return t.NewString(location)
		}
		return native.Null, nil
	}),
)

// bootPackages locates the packages from which the boot loader has loaded a class.
func bootPackages(t *native.Thread) map[string]string {
	packages := map[string]string{}
	for c := range t.VM().Classes.All() {
		if !c.Loader.IsBoot() || c.File == nil || packages[c.Package()] != "" {
			continue
		}
		location := c.Module().Location
		if c.Module().Name == "" {
			location = t.VM().Appended.Locate(c.Name + ".class")
		}
		if location != "" {
			packages[c.Package()] = location
		}
	}
	return packages
}
