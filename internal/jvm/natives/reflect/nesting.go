package reflect

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// How classes enclose, host and permit each other.

var nestingNatives = native.Class(classClass,
	native.TryLeaf1("getDeclaringClass0()Ljava/lang/Class;", knownDeclaringClass).Or(fromFile("", declaringClass)),
	native.TryLeaf1("getEnclosingMethod0()[Ljava/lang/Object;", knownEnclosingMethod).Or(fromFile("", enclosingMethod)),
	native.TryLeaf1("getSimpleBinaryName0()Ljava/lang/String;", func(l native.Leaf, this object.Ref) (object.Ref, error) {
		if name := simpleName(l.FromMirror(this)); name != "" {
			return native.UnlessNull(l.Interned(name))
		}
		return object.Null, nil
	}).Or(fromFile("", func(t *native.Thread, c *class.Class) (native.Handle, error) { return symbolOrNull(t, simpleName(c)) })),
	native.Func1("getDeclaredClasses0()[Ljava/lang/Class;", declaredClasses),
	native.Func1("getNestHost0()Ljava/lang/Class;", func(t *native.Thread, this native.Handle) (native.Handle, error) {
		host, err := t.Linking.NestHost(t.FromMirror(this))
		if err != nil {
			return native.Null, err
		}
		return t.Mirror(host), nil
	}),
	fromFile("getNestMembers0()[Ljava/lang/Class;", nestMembers),
	fromFile("getPermittedSubclasses0()[Ljava/lang/Class;", func(t *native.Thread, c *class.Class) (native.Handle, error) {
		if c.File.PermittedSubclasses == nil {
			return native.Null, nil
		}
		permitted, err := loadable(t, c.Current, c.File.PermittedSubclasses)
		if err != nil {
			return native.Null, err
		}
		return t.Mirrors(permitted)
	}),
)

func simpleName(c *class.Class) string {
	if entry := c.InnerClassEntry(); entry != nil && !c.Hidden {
		return c.File.Pool.Utf8(entry.Name)
	}
	return ""
}

// The library asks these two anew for each of isAnonymousClass, isMemberClass and their kin.
// So leaves answer where there is nothing to resolve.

func knownDeclaringClass(l native.Leaf, this object.Ref) (object.Ref, error) {
	c := l.FromMirror(this)
	entry := c.InnerClassEntry()
	if entry == nil || entry.Outer == 0 {
		return object.Null, nil
	}
	if outer := l.VM().ResolvedClass(c.Current, entry.Outer); outer != nil {
		return l.Mirror(outer), checkMember(outer, c)
	}
	return object.Null, vm.ErrDeclined
}

func knownEnclosingMethod(l native.Leaf, this object.Ref) (object.Ref, error) {
	c := l.FromMirror(this)
	if c.File == nil || c.File.EnclosingClass == 0 {
		return object.Null, nil
	}
	outer, objects := l.VM().ResolvedClass(c.Current, c.File.EnclosingClass), l.VM().ObjectClass().Array()
	if outer == nil || objects == nil {
		return object.Null, vm.ErrDeclined
	}
	parts := [3]object.Ref{l.Mirror(outer)}
	if name, descriptor := c.File.Pool.NameAndType(c.File.EnclosingMethod); name != "" {
		if parts[1], parts[2] = l.Interned(name), l.Interned(descriptor); slices.Contains(parts[:], object.Null) {
			return object.Null, vm.ErrDeclined
		}
	}
	array := l.TryNew(objects, int32(len(parts)))
	for i := 0; i < len(parts) && array != object.Null; i++ {
		l.Store(array, vm.ElementOffset(class.Reference, i), parts[i])
	}
	return native.UnlessNull(array)
}

// checkMember returns an error unless outer lists inner as its member class.
func checkMember(outer, inner *class.Class) error {
	if by := inner.Current.ListedBy.Load(); by != nil && by == outer.Current {
		return nil
	}
	if f := outer.File; f != nil && slices.ContainsFunc(f.InnerClasses, func(e classfile.InnerClass) bool {
		return f.Pool.ClassName(e.Outer) == outer.Name && f.Pool.ClassName(e.Inner) == inner.Name
	}) {
		inner.Current.ListedBy.Store(outer.Current)
		return nil
	}
	return class.Errorf("IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute", outer.JavaName(), inner.JavaName())
}

func declaringClass(t *native.Thread, c *class.Class) (native.Handle, error) {
	entry := c.InnerClassEntry()
	if entry == nil || entry.Outer == 0 {
		return native.Null, nil
	}
	outer, err := t.Linking.ResolveClass(c.Current, entry.Outer)
	if err != nil {
		return native.Null, err
	}
	return t.Mirror(outer), checkMember(outer, c)
}

func enclosingMethod(t *native.Thread, c *class.Class) (native.Handle, error) {
	v := c.Current
	if v.File.EnclosingClass == 0 {
		return native.Null, nil
	}
	name, descriptor := v.File.Pool.NameAndType(v.File.EnclosingMethod)
	texts := []string{name, descriptor}
	return t.BuildArray(t.VM().ObjectClass(), 1+len(texts), func(i int) (native.Handle, error) {
		if i == 0 {
			return poolMirror(t, v, v.File.EnclosingClass)
		}
		return symbolOrNull(t, texts[i-1])
	})
}

func declaredClasses(t *native.Thread, this native.Handle) (native.Handle, error) {
	c := t.FromMirror(this)
	if c.File == nil {
		return t.Mirrors(nil)
	}
	var members []*class.Class
	v := c.Current
	for _, entry := range v.File.InnerClasses {
		if entry.Inner == 0 || v.File.Pool.ClassName(entry.Outer) != c.Name {
			continue
		}
		inner, err := t.Linking.ResolveClass(v, entry.Inner)
		if err != nil {
			return native.Null, err
		}
		members = append(members, inner)
	}
	return t.Mirrors(members)
}

// loadable resolves classes of c's pool, and leaves out those that fail to link.
func loadable(t *native.Thread, c *class.Version, indexes []uint16) ([]*class.Class, error) {
	var classes []*class.Class
	for _, index := range indexes {
		d, err := t.Linking.ResolveClass(c, index)
		if err != nil {
			if _, err = t.CatchOnly(err, "java/lang/LinkageError"); err != nil {
				return nil, err
			}
		} else if d.File != nil {
			classes = append(classes, d)
		}
	}
	return classes, nil
}

func nestMembers(t *native.Thread, c *class.Class) (native.Handle, error) {
	host, err := t.Linking.NestHost(c)
	if err != nil {
		return native.Null, err
	}
	listed, err := loadable(t, host.Current, host.File.NestMembers)
	if err != nil {
		return native.Null, err
	}
	members := []*class.Class{host}
	for _, d := range listed {
		if mates, err := t.Linking.AreNestmates(host, d); err != nil {
			return native.Null, err
		} else if mates {
			members = append(members, d)
		}
	}
	return t.Mirrors(members)
}
