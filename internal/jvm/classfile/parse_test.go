package classfile_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	cf "github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

type (
	class    = classtest.Class
	parts    = classtest.Parts
	constant = classtest.Constant
	u2       = classtest.U2
)

func attribute(name string, body ...any) classtest.Attribute {
	return classtest.Attribute{Name: name, Body: body}
}

func body(attributes ...classtest.Attribute) classtest.Attribute {
	return classtest.Code(1, 2, parts{bytecode.Nop, bytecode.Nop, bytecode.Nop, bytecode.Return}, nil, attributes...)
}

// made assembles a small, sound class after some changes.
func made(changes ...func(*class)) []byte {
	c := class{Major: cf.Java17, Flags: cf.Super, Name: "Made", Super: "java/lang/Object"}
	for _, change := range changes {
		change(&c)
	}
	return c.Bytes()
}

func with(name string, body ...any) func(*class) {
	return func(c *class) { c.Attributes = append(c.Attributes, attribute(name, body...)) }
}

// using puts an entry in the pool, by way of an attribute that means nothing.
func using(entry constant) func(*class) { return with("Unknown", entry) }

func version(major, minor uint16) func(*class) {
	return func(c *class) { c.Major, c.Minor = major, minor }
}

func field(flags cf.Flags, name, descriptor string, attributes ...classtest.Attribute) func(*class) {
	return func(c *class) {
		c.Fields = append(c.Fields, classtest.Member{Flags: flags, Name: name, Descriptor: descriptor, Attributes: attributes})
	}
}

func method(flags cf.Flags, name, descriptor string, attributes ...classtest.Attribute) func(*class) {
	return func(c *class) {
		c.Methods = append(c.Methods, classtest.Member{Flags: flags, Name: name, Descriptor: descriptor, Attributes: attributes})
	}
}

func asInterface(c *class) { c.Flags = cf.Interface | cf.Abstract }

var (
	seven    = constant{cf.TagInteger, classtest.U4(7)}
	callSite = constant{cf.TagInvokeDynamic, u2(0), constant{cf.TagNameAndType, "f", "()V"}}
)

// Each message is the start of HotSpot's own.
var formatCases = []struct {
	data []byte
	want string
}{
	{made(), "ok"},
	{nil, "Truncated class file"},
	{append(made(), 0), "Extra bytes at the end"},
	{append([]byte("PK\x03\x04"), made()[4:]...), "Incompatible magic value 1347093252"},
	{made(version(44, 0)), "<Unknown> (class file version 44.0) was compiled with an invalid major version"},
	{made(version(45, 3)), "ok"},
	{made(version(200, 0)), "<Unknown> has been compiled by a more recent version"},
	{made(version(61, 1)), "<Unknown> (class file version 61.1) was compiled with an invalid non-zero minor"},
	{made(version(60, 65535)), "<Unknown> (class file version 60.65535) was compiled with preview features"},

	{made(using(constant{cf.Tag(2)})), "Unknown constant tag 2"},
	{made(using(constant{cf.TagModule, "m"})), "Unknown constant tag 19"},
	{made(using(constant{cf.TagMethodType, "()V"}), version(50, 0)), "Class file version does not support constant tag 16"},
	{made(using(constant{cf.TagString, u2(999)})), "Invalid constant pool index 999"},
	{made(using(constant{cf.TagClass, seven})), "Invalid constant pool index"},
	{made(using(constant{cf.TagString, "\x00"})), "Illegal UTF8 string"},
	{made(using(constant{cf.TagString, "\xc1\x81"})), "Illegal UTF8 string"},
	{made(using(constant{cf.TagString, "\xc1\x81"}), version(47, 0)), "ok"},
	{made(using(constant{cf.TagString, "\xc0\x80你"})), "ok"},
	{made(using(classtest.ClassRef("a.b"))), `Illegal class name "a.b"`},
	{made(using(classtest.ClassRef("[V"))), `Illegal class name "[V"`},
	{made(using(classtest.Ref("A <clinit> ()V"))), "Bad method name"},
	{made(using(classtest.Ref("A <init> ()I"))), `Method "<init>" in class`},
	{made(using(constant{cf.TagFieldref, classtest.ClassRef("A"), constant{cf.TagNameAndType, "f", "()V"}})), `Field "f" in class`},
	{made(using(constant{cf.TagMethodHandle, 10, classtest.Ref("A f I")})), "Bad method handle kind"},
	{made(using(constant{cf.TagMethodHandle, cf.RefNewInvokeSpecial, classtest.Ref("A f ()V")})), "Bad constructor name"},
	{made(using(callSite)), "Missing BootstrapMethods attribute"},
	{made(using(callSite), with("BootstrapMethods", u2(0))), "Short length on BootstrapMethods"},

	{made(func(c *class) { c.Flags = cf.Final | cf.Abstract }), "Illegal class modifiers in class <Unknown>: 0x410"},
	{made(func(c *class) { c.Flags = cf.Module }), "<Unknown> is not a class because"},
	{made(func(c *class) { c.Flags = cf.Interface }, version(49, 0)), "ok"},
	{made(func(c *class) { c.Super = "" }), "Invalid superclass index 0"},
	{made(func(c *class) { c.Super = "[I" }), "Bad superclass name"},
	{made(asInterface, func(c *class) { c.Super = "java/lang/Number" }), "Interfaces must have java.lang.Object as superclass"},
	{made(func(c *class) { c.Interfaces = []string{"java/util/List", "java/util/List"} }), "Duplicate interface name"},

	{made(field(cf.Public|cf.Private, "f", "I")), "Illegal field modifiers in class Made: 0x3"},
	{made(asInterface, field(cf.Public, "f", "I")), "Illegal field modifiers"},
	{made(field(0, "a/b", "I")), `Illegal field name "a/b"`},
	{made(field(0, "f", "V")), `Field "f" in class Made has illegal signature "V"`},
	{made(field(0, "f", "I"), field(0, "f", "J")), "ok"},
	{made(field(0, "f", "I"), field(0, "f", "I")), `Duplicate field name "f"`},
	{made(field(cf.Static, "f", "J", attribute("ConstantValue", seven))), "Inconsistent constant value type"},
	{made(field(0, "f", "J", attribute("ConstantValue", seven))), "ok"},

	{made(method(0, "m", "()V")), "Absent Code attribute"},
	{made(method(cf.Native, "m", "()V", body())), "Code attribute in native or abstract methods"},
	{made(method(0, "m", "()V", body(), body())), "Multiple Code attributes"},
	{made(method(0, "m", "(J)V", body())), "Arguments can't fit into locals"},
	{made(method(cf.Native, "m", "("+strings.Repeat("I", 255)+")V")), "Too many arguments"},
	{made(method(cf.Native, "m", "(I")), `Method "m" in class Made has illegal signature`},
	{made(method(cf.Native, "<m>", "()V")), `Illegal method name "<m>"`},
	{made(method(cf.Abstract|cf.Static, "m", "()V")), "Method m in class Made has illegal modifiers: 0x408"},
	{made(method(0, "<clinit>", "()V", body())), "Method <clinit> is not static"},
	{made(method(0, "<clinit>", "()V", body()), version(50, 0)), "ok"},
	{made(method(0, "m", "()V", classtest.Code(0, 1, nil, nil))), "Invalid method Code length 0"},
	{made(method(0, "m", "()V", classtest.Code(0, 1, parts{0}, []parts{{u2(0), u2(2), u2(0), u2(0)}}))), "Illegal exception table range"},
	{made(method(0, "m", "()V", body(attribute("LineNumberTable", u2(1), u2(4), u2(1))))), "Invalid pc in LineNumberTable"},
	{made(method(0, "m", "()V", body(attribute("LocalVariableTable", u2(1), u2(0), u2(4), "x", "J", u2(1))))), "Invalid index 1 in"},

	{made(with("SourceFile", "A"), with("SourceFile", "B")), "Multiple SourceFile attributes"},
	{made(with("NestHost", classtest.ClassRef("A")), with("NestMembers", u2(0))), "Conflicting NestHost and NestMembers"},
	{made(with("NestHost", seven)), "Nest-host class_info_index"},
	{made(with("NestHost", seven), version(52, 0)), "ok"},
	{made(with("Record", u2(1), "x", "Q", u2(0))), `Field "x" in class Made`},
	{made(with("InnerClasses", u2(1), classtest.ClassRef("A"), classtest.ClassRef("A"), u2(0), u2(0))), "Class is both outer and inner"},
}

func TestFormatChecksAreHotSpots(t *testing.T) {
	var classes [][]byte
	for _, tt := range formatCases {
		classes = append(classes, tt.data)
	}
	for i, verdict := range classtest.Judge(t, classes) {
		_, err := cf.Parse(classes[i], cf.Options{MaxMajor: 100})
		got, want := classtest.Verdict(err), formatCases[i].want
		if errorClass, _, found := strings.Cut(verdict, ": "); found {
			want = errorClass + ": " + want
		}
		if !strings.HasPrefix(got, want) || !strings.HasPrefix(verdict, want) {
			t.Errorf("want %s...\n    got %s\nHotSpot %s", want, got, verdict)
		}
	}
}

func TestPreviewNeedsItsOption(t *testing.T) {
	for _, preview := range []bool{false, true} {
		if _, err := cf.Parse(made(version(61, 65535)), cf.Options{MaxMajor: 61, Preview: preview}); (err == nil) != preview {
			t.Errorf("with Preview %v: %v", preview, err)
		}
	}
}

// rich has one of nearly everything.
var rich = made(
	field(cf.Static, "big", "J", attribute("ConstantValue", constant{cf.TagLong, classtest.U4(1), classtest.U4(2)})),
	method(cf.Public, "m", "(I)V",
		body(
			attribute("LineNumberTable", u2(3), u2(3), u2(30), u2(1), u2(10), u2(1), u2(11)),
			attribute("LocalVariableTable", u2(1), u2(1), u2(2), "count", "I", u2(1)),
		),
		attribute("Signature", "<T:>(I)V"),
		attribute("Exceptions", u2(1), classtest.ClassRef("Oops")),
		attribute("MethodParameters", 1, "count", u2(cf.Final)),
		attribute("RuntimeVisibleAnnotations", u2(2),
			"LFirst;", u2(1), "value", int('['), u2(2), int('e'), "LE;", "X", int('@'), "LNested;", u2(0),
			"LSecond;", u2(0)),
	),
	using(callSite),
	with("BootstrapMethods", u2(1), constant{cf.TagMethodHandle, cf.RefInvokeStatic, classtest.Ref("A link ()V")}, u2(1), seven),
	with("SourceFile", "Made.java"),
	with("PermittedSubclasses", u2(0)),
	with("Record", u2(1), "x", "I", u2(1), attribute("Signature", "TT;")),
)

func TestAccessors(t *testing.T) {
	f, err := cf.Parse(rich, cf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, pool := &f.Methods[0], &f.Pool
	all := func(values ...any) []any { return values }
	params, _ := m.Parameters()
	kind, link := pool.MethodHandle(f.Bootstraps[0].Method)
	owner, name, descriptor := pool.Member(link)
	has := func(descriptor string) bool { return pool.HasAnnotation(m.Annotations(), descriptor) }
	for _, tt := range []struct {
		name      string
		got, want any
	}{
		{"names", all(f.Name, f.Super, f.SourceFile), all("Made", "java/lang/Object", "Made.java")},
		{"constant", pool.Bits(f.Fields[0].Constant), uint64(1<<32 | 2)},
		{"after a long", pool.Tag(f.Fields[0].Constant + 1), cf.Tag(0)},
		{"lines", all(m.Code.Line(0), m.Code.Line(1), m.Code.Line(2), m.Code.Line(3)), all(-1, 10, 11, 30)},
		{"local in scope", all(m.Code.LocalName(1, 2)), all("count", true)},
		{"local out of scope", all(m.Code.LocalName(1, 3)), all("", false)},
		{"signature", m.Signature(), "<T:>(I)V"},
		{"throws", pool.ClassName(m.Exceptions()[0]), "Oops"},
		{"parameter", all(pool.Utf8(params[0].Name), params[0].Flags), all("count", cf.Final)},
		{"annotations", all(has("LFirst;"), has("LSecond;"), has("LNested;")), all(true, true, false)},
		{"bootstrap", all(kind, pool.ClassName(owner), name, descriptor), all(uint8(cf.RefInvokeStatic), "A", "link", "()V")},
		{"empty or absent", all(f.PermittedSubclasses != nil, f.NestMembers != nil), all(true, false)},
		{"record", f.Components, []cf.Component{{Name: "x", Descriptor: "I", Signature: "TT;"}}},
	} {
		if !reflect.DeepEqual(tt.got, tt.want) {
			t.Errorf("%s = %v, want %v", tt.name, tt.got, tt.want)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for n := range rich {
		for _, trusted := range []bool{false, true} {
			if _, err := cf.Parse(rich[:n], cf.Options{Trusted: trusted}); classtest.Verdict(err) != "java.lang.ClassFormatError: Truncated class file" {
				t.Errorf("%d bytes, trusted %v: %v", n, trusted, err)
			}
		}
	}
}

// FuzzParse checks that no file makes the parser or an accessor panic, and that
// a file that passes the checks also passes without them.
func FuzzParse(f *testing.F) {
	f.Add(rich)
	for _, tt := range formatCases {
		f.Add(tt.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Clip(bytes.Clone(data))
		_, checkErr := cf.Parse(data, cf.Options{})
		file, err := cf.Parse(data, cf.Options{Trusted: true})
		if err != nil {
			if checkErr == nil {
				t.Errorf("refused only when trusted: %v", err)
			}
			return
		}
		pool := &file.Pool
		for i := range uint16(pool.Len()) {
			pool.Bits(i)
			pool.ClassName(i)
			pool.Member(i)
			pool.MethodHandle(i)
			pool.Dynamic(i)
			cf.SplitMethod(pool.Utf8(i))
			cf.DecodeUTF16(pool.String(i))
		}
		for _, m := range file.Methods {
			m.Signature()
			m.Exceptions()
			m.Parameters()
			m.Code.Line(1)
			m.Code.LocalName(0, 0)
			pool.HasAnnotation(m.Annotations(), "LAbsent;")
		}
	})
}
