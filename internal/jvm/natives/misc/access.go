package misc

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var accessController = native.Class("java/security/AccessController",
	native.Func0("getStackAccessControlContext()Ljava/security/AccessControlContext;", stackContext),
	native.Func0("getInheritedAccessControlContext()Ljava/security/AccessControlContext;", func(t *native.Thread) (native.Handle, error) {
		return t.Field(t.Object(t), library.ThreadAccessContext).Handle(), nil
	}),
	native.Func1("getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;", func(t *native.Thread, mirror native.Handle) (native.Handle, error) {
		return t.Field(mirror, library.ClassDomain).Handle(), nil
	}),
	native.Nothing("ensureMaterializedForStackWalk(Ljava/lang/Object;)V"),
)

// stackContext gathers the protection domains on the stack, down to the caller
// of the innermost doPrivileged.
func stackContext(t *native.Thread) (native.Handle, error) {
	var domains []native.Handle
	privileged, privilegedContext := false, native.Null
	for f := range t.Walker.Frames() {
		mark, mirror := t.Mark(), t.Mirror(f.Method.Class)
		if privileged = f.Method.Name == "executePrivileged" && f.Method.Class.Name == "java/security/AccessController"; privileged {
			privilegedContext, mirror = t.Walker.Parameter(f, 1), t.Walker.Parameter(f, 2)
		}
		domain := native.Null
		if mirror != native.Null {
			domain = t.Field(mirror, library.ClassDomain).Handle()
		}
		if domain != native.Null && !slices.ContainsFunc(domains, func(d native.Handle) bool { return t.Same(d, domain) }) {
			domains = append(domains, domain)
		} else if !privileged {
			t.Release(mark)
		}
		if privileged {
			break
		}
	}
	if len(domains) == 0 && privileged && privilegedContext == native.Null {
		return native.Null, nil
	}
	return newContext(t, domains, privileged, privilegedContext)
}

func newContext(t *native.Thread, domains []native.Handle, privileged bool, privilegedContext native.Handle) (native.Handle, error) {
	c, err := t.Loading.BootClass("java/security/AccessControlContext")
	if err != nil {
		return native.Null, err
	}
	result, err := t.New(c)
	if err != nil {
		return native.Null, err
	}
	t.SetField(result, library.AccessPrivileged, vm.Bool(privileged))
	t.SetField(result, library.AccessPrivilegedContext, privilegedContext.Value())
	t.SetField(result, library.AccessAuthorized, vm.Bool(true))
	if len(domains) == 0 {
		return result, nil
	}
	domainClass, err := t.Loading.BootClass("java/security/ProtectionDomain")
	if err != nil {
		return native.Null, err
	}
	array, err := t.BuildArray(domainClass, len(domains), func(i int) (native.Handle, error) { return domains[i], nil })
	t.SetField(result, library.AccessDomains, array.Value())
	return result, err
}
