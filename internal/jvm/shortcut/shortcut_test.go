package shortcut_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
	ct "github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/shortcut"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// descriptors spells out the letters that stand for classes in this file.
var descriptors = strings.NewReplacer(
	"%O", "Ljava/lang/Object;", "%S", "Ljava/lang/String;", "%T", "Ljava/lang/invoke/MethodType;", "%H", "Ljava/lang/invoke/MethodHandle;",
	"%C", "Ljava/lang/Class;", "%B", "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;", "%L", "Ljava/lang/invoke/CallSite;",
	"%G", "Ljava/util/function/Supplier;", "%F", "Ljava/util/function/Function;", "%R", "LSite;",
)

// A site is the one invokedynamic, or dynamic constant, of a method that returns its result.
type site struct {
	name, descriptor string
	operands         ct.Parts   // the code that pushes them
	bootstraps       []ct.Parts // the site's own comes first
}

func handle(refKind int, member string) ct.Constant {
	return ct.Constant{classfile.TagMethodHandle, refKind, ct.Ref(descriptors.Replace(member))}
}

func static(member string) ct.Constant { return handle(classfile.RefInvokeStatic, member) }

func text(s string) ct.Constant { return ct.Constant{classfile.TagString, s} }

func methodType(descriptor string) ct.Constant {
	return ct.Constant{classfile.TagMethodType, descriptors.Replace(descriptor)}
}

func dynamic(tag classfile.Tag, bootstrap int, name, descriptor string) ct.Constant {
	return ct.Constant{tag, ct.U2(bootstrap), ct.Constant{classfile.TagNameAndType, name, descriptors.Replace(descriptor)}}
}

func bootstrap(method string, args ...any) ct.Parts {
	return ct.Parts{static(method), ct.U2(len(args)), ct.Parts(args)}
}

func concat(descriptor string, operands ct.Parts, args ...any) site {
	const method = "java/lang/invoke/StringConcatFactory makeConcatWithConstants (%B%T%S[%O)%L"
	return site{"concat", descriptor, operands, []ct.Parts{bootstrap(method, args...)}}
}

func lambda(name, factory, declared string, body ct.Constant, used string, captured ...any) site {
	const method = "java/lang/invoke/LambdaMetafactory metafactory (%B%T%T%H%T)%L"
	return site{name, factory, captured, []ct.Parts{bootstrap(method, methodType(declared), body, methodType(used))}}
}

func function(body ct.Constant, used string) site {
	return lambda("apply", "()%F", "(%O)%O", body, used)
}

func supplier(body ct.Constant) site { return lambda("get", "()%G", "()%O", body, "()%O") }

func recordText(names string, getters ...any) site {
	const method = "java/lang/runtime/ObjectMethods bootstrap (%BLjava/lang/invoke/TypeDescriptor;%C%S[%H)%O"
	return site{"toString", "(%R)%S", newSite, []ct.Parts{bootstrap(method, append([]any{ct.ClassRef("Site"), text(names)}, getters...)...)}}
}

// constant passes a dynamic constant, which the first of some bootstraps makes, to a concatenation.
func constant(descriptor string, bootstraps ...ct.Parts) site {
	load := bytecode.LdcW
	if classfile.Slots(descriptor) == 2 {
		load = bytecode.Ldc2W
	}
	s := concat("("+descriptor+")%S", ct.Parts{load, dynamic(classfile.TagDynamic, 1, "_", descriptor)}, text("<\x01>"))
	s.bootstraps = append(s.bootstraps, bootstraps...)
	return s
}

var (
	one     = ct.Parts{bytecode.Iconst1}
	aString = ct.Parts{bytecode.LdcW, text("abc")}
	newSite = ct.Parts{bytecode.New, ct.ClassRef("Site"), bytecode.Dup, bytecode.Invokespecial, ct.Ref("Site <init> ()V")}
	seven   = ct.Constant{classfile.TagInteger, ct.U4(7)}
	length  = static("Sites length (%S)I")
	same    = static("Sites same (%O)%O")
	count   = handle(classfile.RefGetField, "Site count I")
)

// assemble gives the class, which the site calls Site, a name of the same length.
func (s site) assemble(name string) []byte {
	run := ct.Parts{s.operands, bytecode.Invokedynamic, dynamic(classfile.TagInvokeDynamic, 0, s.name, s.descriptor), ct.U2(0), bytecode.Areturn}
	method := func(flags classfile.Flags, name, descriptor string, code ...any) ct.Member {
		return ct.Member{Flags: flags, Name: name, Descriptor: descriptors.Replace(descriptor), Attributes: []ct.Attribute{ct.Code(4, 1, code, nil)}}
	}
	table := ct.Parts{ct.U2(len(s.bootstraps))}
	for _, b := range s.bootstraps {
		table = append(table, b)
	}
	c := ct.Class{
		Major: classfile.Java17, Flags: classfile.Public | classfile.Super, Name: "Site", Super: "java/lang/Object",
		Fields: []ct.Member{{Flags: classfile.Private, Name: "count", Descriptor: "I"}},
		Methods: []ct.Member{
			method(classfile.Public|classfile.Static, "run", "()%O", run),
			method(classfile.Public, "<init>", "()V", bytecode.Aload0, bytecode.Invokespecial, ct.Ref("java/lang/Object <init> ()V"), bytecode.Return),
			method(classfile.Private, "own", "()%S", aString, bytecode.Areturn),
		},
		Attributes: []ct.Attribute{{Name: "BootstrapMethods", Body: table}},
	}
	return []byte(strings.NewReplacer("\x00\x04Site", "\x00\x04"+name, "LSite;", "L"+name+";").Replace(string(c.Bytes())))
}

// Each site must do what it does on HotSpot, whether it is taken or declined.
var sites = []struct {
	name  string
	taken bool
	site  site
}{
	{"concat", true, concat("(I%S)%S", ct.Parts{one, aString}, text("\x01-\x01"))},
	{"concat of an object", true, concat("(%OI)%S", ct.Parts{aString, one}, text("\x01\x01"))},
	{"constant, then an object", true, concat("(%O)%S", aString, text("-\x01"))},
	{"object, then a constant", true, concat("(%O)%S", aString, text("\x01-"))},
	{"spliced constants", true, concat("(I)%S", one, text("\x02a\x02\x01\x02"), text("x"), text(""), text("y"))},
	{"constant that is a number", false, concat("(I)%S", one, text("\x02\x01"), seven)},
	{"too few constants", false, concat("(I)%S", one, text("\x02\x01"))},
	{"too few operands", false, concat("(I)%S", one, text("\x01\x01"))},
	{"no recipe", false, concat("(I)%S", one)},
	{"concat that is no string", false, concat("(I)%G", one, text("\x01"))},
	{"operand of a missing class", false, concat("(LMissing;)%S", ct.Parts{bytecode.AconstNull}, text("a\x01"))},

	{"lambda", true, function(length, "(%S)Ljava/lang/Integer;")},
	{"captured value", true, lambda("get", "(%S)%G", "()%O", length, "()%O", aString)},
	{"widening", true, lambda("applyAsLong", "()Ljava/util/function/IntToLongFunction;", "(I)J", static("Sites twice (J)J"), "(I)J")},
	{"private method, as Java 8 calls it", true, lambda("get", "(%R)%G", "()%O", handle(classfile.RefInvokeSpecial, "Site own ()%S"), "()%O", newSite)},
	{"argument of the wrong class", true, function(same, "(Ljava/lang/Integer;)%O")},
	{"method that the interface lacks", true, lambda("other", "()%F", "(%O)%O", same, "(%O)%O")},
	{"parameter that does not convert", false, function(length, "(%O)%O")},
	{"primitive for an object", false, function(static("Sites twice (J)J"), "(J)%O")},
	{"result that does not convert", false, function(length, "(%S)%S")},
	{"captured value of another type", false, lambda("get", "(I)%G", "()%O", same, "()%O", one)},
	{"receiver of another class", false, lambda("get", "(%S)%G", "()%O", handle(classfile.RefInvokeVirtual, "Site own ()%S"), "()%O", aString)},
	{"too few arguments", false, supplier(same)},
	{"no result", false, supplier(static("Sites nothing ()V"))},
	{"missing method", false, supplier(static("Sites missing ()%O"))},
	{"another's private method", false, supplier(static("Sites secret ()%S"))},
	{"field for a method", false, function(count, "(%R)%O")},
	{"class for an interface", false, lambda("get", "()%O", "(%O)%O", same, "(%O)%O")},
	{"sealed interface", false, lambda("get", "(%S)LSites$Closed;", "()%O", length, "()%O", aString)},

	{"record", true, recordText("count", count)},
	{"more names than fields", false, recordText("a;b", count)},
	{"another's field", false, recordText("hash", handle(classfile.RefGetField, "java/lang/String hash I"))},
	{"method for a field", false, recordText("own", handle(classfile.RefInvokeVirtual, "Site own ()%S"))},

	{"long constant", true, constant("J", bootstrap("Sites aLong (%B%C%O)J", seven))},
	{"byte constant", true, constant("B", bootstrap("Sites aByte (%B%C)B"))},
	{"null constant", true, constant("%S", bootstrap("Sites aNull (%B%C)%O"))},
	{"failing constant", true, constant("%O", bootstrap("Sites fails (%B%C)%O"))},
	{"nested constants", true, constant("J",
		bootstrap("Sites aLong (%B%C%O)J", dynamic(classfile.TagDynamic, 2, "_", "B")), bootstrap("Sites aByte (%B%C)B"))},
	{"circular constant", true, constant("J", bootstrap("Sites aLong (%B%C%O)J", dynamic(classfile.TagDynamic, 1, "_", "J")))},
}

func TestSitesBehaveAsOnHotSpot(t *testing.T) {
	dir := ct.Compile(t, "testdata/Sites.java")
	names := make([]string, len(sites))
	for i, tt := range sites {
		names[i] = fmt.Sprintf("S%03d", i)
		if err := os.WriteFile(filepath.Join(dir, names[i]+".class"), tt.site.assemble(names[i]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := strings.Split(ct.Tool(t, "java", append([]string{"-cp", dir, "Sites"}, names...)...), "\n")

	machine, err := jvm.New(vm.Config{
		JavaHome: ct.Home(t), Heap: world.DefaultConfig(),
		Library: vm.LibraryConfig{Properties: []vm.Property{{Key: "java.class.path", Value: dir}}},
		Streams: vm.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr},
	}, jit.Config{})
	if err != nil {
		t.Fatal(err)
	}
	status, err := machine.Run(func(thread *vm.Thread) error {
		for i, tt := range sites {
			got, taken, err := try(thread, names[i])
			if err != nil {
				return err
			}
			if got != want[i] || taken != tt.taken {
				t.Errorf("%s: got %q, taken %v; want %q, taken %v", tt.name, got, taken, want[i], tt.taken)
			}
		}
		return nil
	})
	if status != 0 || err != nil {
		t.Fatalf("the VM ended with status %d: %v", status, err)
	}
}

// try runs the site of a class, and says whether a short cut takes it.
func try(t *vm.Thread, className string) (outcome string, taken bool, _ error) {
	loader, err := t.CallLibrary("java/lang/ClassLoader", "getSystemClassLoader")
	if err != nil {
		return "", false, err
	}
	driver, err := t.Loading.LoadClass(t.Loading.LoaderOf(loader.Handle()), "Sites")
	if err != nil {
		return "", false, err
	}
	name, err := t.NewString(className)
	if err != nil {
		return "", false, err
	}
	result, err := t.Call(driver.MethodNamed("outcome"), name.Value())
	if err != nil {
		return "", false, err
	}
	c, index := driver.Loader.Find(className), uint16(1)
	for c.File.Pool.Tag(index) != classfile.TagInvokeDynamic {
		index++
	}
	target, _, err := shortcut.Link(t, c.Current, index)
	return t.GoString(result.Handle()), target != nil, err
}
