// Package shortcut links the invokedynamic sites that javac writes for string
// concatenation, records and lambdas, without running their bootstrap methods.
//
// The JDK links these by building method handles, which for a first use takes
// as long as the whole boot. Here a site gets a small hidden class that does
// the same: it calls the program's code in the same order and under the same
// visible frames, and allocates the same objects.
//
// Invariants:
//
//  1. Generated code is not verified, so a site is taken only once its types
//     have been checked here.
//  2. A site that is unusual or wrong is declined. The JDK then links it, or
//     reports the error in its own words.
package shortcut

import (
	"errors"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	objectType = "Ljava/lang/Object;"
	stringType = "Ljava/lang/String;"
	methodType = "Ljava/lang/invoke/MethodType;"
	handleType = "Ljava/lang/invoke/MethodHandle;"
	callSite   = "Ljava/lang/invoke/CallSite;"
	lookupName = "(Ljava/lang/invoke/MethodHandles$Lookup;" + stringType
)

// A member is a method or a field, as a constant pool names it.
type member struct{ class, name, descriptor string }

var (
	concatBootstrap = member{
		"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", lookupName + methodType + stringType + "[" + objectType + ")" + callSite,
	}
	recordBootstrap = member{
		"java/lang/runtime/ObjectMethods", "bootstrap",
		lookupName + "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" + stringType + "[" + handleType + ")" + objectType,
	}
	lambdaBootstrap = member{
		"java/lang/invoke/LambdaMetafactory", "metafactory", lookupName + methodType + methodType + handleType + methodType + ")" + callSite,
	}
)

var errDeclined = errors.New("the site is left to the JDK")

// A site is an invokedynamic that is being linked.
type site struct {
	t                *vm.Thread
	caller           *class.Class
	version          *class.Version // of the caller
	pool             *classfile.Pool
	name, descriptor string
	args             []uint16 // the bootstrap method's static arguments
}

// Link is a [vm.Shortcut].
func Link(t *vm.Thread, caller *class.Version, index uint16) (*class.Method, vm.Handle, error) {
	s := &site{t: t, caller: caller.Class, version: caller, pool: &caller.File.Pool}
	var number uint16
	number, s.name, s.descriptor = s.pool.Dynamic(index)
	bootstrap := caller.File.Bootstraps[number]
	s.args = bootstrap.Args
	target, appendix, err := s.link(bootstrap.Method)
	if err == nil {
		return target, appendix, nil
	}
	if errors.Is(err, errDeclined) {
		return nil, vm.Null, nil
	}
	_, err = t.CatchOnly(err, "java/lang/LinkageError")
	return nil, vm.Null, err
}

func (s *site) link(bootstrap uint16) (*class.Method, vm.Handle, error) {
	refKind, index := s.pool.MethodHandle(bootstrap)
	if refKind != classfile.RefInvokeStatic || s.pool.Tag(index) != classfile.TagMethodref {
		return nil, vm.Null, errDeclined
	}
	if err := s.requireUnedited(s.member(index)); err != nil {
		return nil, vm.Null, err
	}
	switch s.member(index) {
	case concatBootstrap:
		return s.concat()
	case recordBootstrap:
		target, err := s.recordMethod()
		return target, vm.Null, err
	case lambdaBootstrap:
		return s.lambda()
	}
	return nil, vm.Null, errDeclined
}

// bypassed lists, for each bootstrap method, the classes of the JDK whose work a shortcut does.
var bypassed = map[member][]string{
	concatBootstrap: {concatBootstrap.class, helperClass},
	recordBootstrap: {recordBootstrap.class},
	lambdaBootstrap: {lambdaBootstrap.class, "java/lang/invoke/InnerClassLambdaMetafactory"},
}

// requireUnedited declines a site if an agent has changed how the JDK would link it.
func (s *site) requireUnedited(bootstrap member) error {
	if !s.t.VM().HasAgents() {
		return nil
	}
	for _, name := range bypassed[bootstrap] {
		if c, err := s.t.Loading.BootClass(name); err != nil {
			return err
		} else if c.Current.Edited {
			return errDeclined
		}
	}
	return nil
}

func (s *site) member(index uint16) member {
	owner, name, descriptor := s.pool.Member(index)
	return member{s.pool.ClassName(owner), name, descriptor}
}

// A signature is a method descriptor with its classes loaded.
type signature struct {
	params []*class.Class
	result *class.Class
}

func (s *site) signature(descriptor string) (sig signature, err error) {
	if descriptor == "" {
		return sig, errDeclined
	}
	params, result := classfile.SplitMethod(descriptor)
	sig.params = make([]*class.Class, len(params))
	for i, p := range params {
		if sig.params[i], err = s.t.Linking.ResolveType(s.caller, p); err != nil {
			return sig, err
		}
	}
	sig.result, err = s.t.Linking.ResolveType(s.caller, result)
	return sig, err
}

// libraryHas reports whether this JDK declares a field, which tells
// how that version would have linked a site.
func (s *site) libraryHas(field *library.Field) (bool, error) {
	c, err := s.t.Loading.BootClass(field.Classes[0])
	return err == nil && c.LibraryField(field) != nil, err
}

// defineNestmate defines a class that has the caller's rights and lives as long as it does.
func (s *site) defineNestmate(a *assembler) (*class.Class, error) {
	host, err := s.t.Linking.NestHost(s.caller)
	if err != nil {
		return nil, err
	}
	return s.define(a, vm.Definition{
		Loader: s.caller.Loader, Domain: s.t.Field(s.t.Mirror(s.caller), library.ClassDomain).Handle(),
		Lookup: s.caller, NestHost: host,
	})
}

func (s *site) define(a *assembler, d vm.Definition) (_ *class.Class, err error) {
	d.Hidden, d.Generated = true, true
	if d.Bytes, err = a.bytes(); err != nil {
		return nil, err
	}
	return s.t.Loading.DefineClass(d)
}
