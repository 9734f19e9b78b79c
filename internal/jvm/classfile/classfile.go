// Package classfile reads Java class files (JVMS chapter 4) in one pass.
//
// Hundreds of classes are parsed before main starts, so nothing is copied and
// little is built: the constant pool is a table of offsets into the file, and
// debugging tables, stack maps and annotations stay raw until they are asked for.
//
// Invariants:
//
//  1. Every string and slice of a File aliases the parsed bytes, which must never
//     change. Strings are in modified UTF-8.
//  2. No accessor panics, whatever the file or the index: an index of the wrong
//     kind gives zero values.
//  3. Unless it was parsed as trusted, a File has passed the format checks of
//     JVMS 4.8: each index outside bytecode, stack maps and annotations names an
//     entry of the right kind, and each name and descriptor is well formed.
package classfile

// Flags are the access and property flags of a class, field, method or parameter.
type Flags uint16

// Some bits have one meaning for a class, another for a field or a method.
const (
	Public       Flags = 0x0001
	Private      Flags = 0x0002
	Protected    Flags = 0x0004
	Static       Flags = 0x0008
	Final        Flags = 0x0010
	Synchronized Flags = 0x0020
	Super        Flags = 0x0020
	Volatile     Flags = 0x0040
	Bridge       Flags = 0x0040
	Transient    Flags = 0x0080
	Varargs      Flags = 0x0080
	Native       Flags = 0x0100
	Interface    Flags = 0x0200
	Abstract     Flags = 0x0400
	Strict       Flags = 0x0800
	Synthetic    Flags = 0x1000
	Annotation   Flags = 0x2000
	Enum         Flags = 0x4000
	Module       Flags = 0x8000
)

// Has reports whether any of the flags in mask is set.
func (f Flags) Has(mask Flags) bool { return f&mask != 0 }

// The major versions at which the format or its rules changed.
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
)

// File is a parsed class. Its uint16 references are pool indexes, 0 if absent.
type File struct {
	Minor, Major uint16
	Pool         Pool
	Flags        Flags
	ThisIndex    uint16
	Name         string
	Super        string // empty only for java/lang/Object
	Interfaces   []string
	Fields       []Field
	Methods      []Method

	SourceFile, Signature            string
	NestHost                         uint16
	NestMembers, PermittedSubclasses []uint16 // nil if the attribute is absent
	InnerClasses                     []InnerClass
	EnclosingClass, EnclosingMethod  uint16
	Bootstraps                       []Bootstrap
	IsRecord                         bool
	Components                       []Component
	Annotations, TypeAnnotations     []byte // those visible at run time
	Size                             int    // of the file, in bytes
}

// InnerClass is a row of the InnerClasses attribute.
type InnerClass struct {
	Inner, Outer, Name uint16
	Flags              Flags
}

// Bootstrap is a bootstrap method's handle and its static arguments.
type Bootstrap struct {
	Method uint16
	Args   []uint16
}

// Component is a component of a record.
type Component struct {
	Name, Descriptor, Signature  string
	Annotations, TypeAnnotations []byte
}

// Field is a declared field.
type Field struct {
	Flags            Flags
	Constant         uint16 // the initial value of a static field
	attributes       uint32 // as in Method; 0 if none of them is for the accessors
	Name, Descriptor string
	pool             *Pool
}

// Signature is the field's generic signature, or "".
func (f *Field) Signature() string { return f.pool.signature(f.attributes) }

// Annotations is the raw RuntimeVisibleAnnotations attribute, or nil.
func (f *Field) Annotations() []byte {
	return f.pool.attribute(f.attributes, "RuntimeVisibleAnnotations")
}

// TypeAnnotations is the raw RuntimeVisibleTypeAnnotations attribute, or nil.
func (f *Field) TypeAnnotations() []byte {
	return f.pool.attribute(f.attributes, "RuntimeVisibleTypeAnnotations")
}

// The Java classes of the errors that a bad class file causes.
const (
	FormatError     = "java/lang/ClassFormatError"
	VersionError    = "java/lang/UnsupportedClassVersionError"
	NoClassDefError = "java/lang/NoClassDefFoundError"
	VerifyError     = "java/lang/VerifyError"
)

// Error is the Java error to throw for a bad class file, worded as HotSpot words it.
type Error struct {
	Class   string
	Message string
}

func (e *Error) Error() string { return dotted(e.Class) + ": " + e.Message }
