package vm

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
)

// known holds the classes and fields that the VM itself uses often.
type known struct {
	object, class, string, thread *class.Class
	primitives                    [len(class.PrimitiveKinds)]*class.Class
	boxes                         [len(boxNames)]*class.Class

	classID, classStaticRefs, classLoader, classModule *class.Field
	stringValue, stringCoder                           *class.Field
	loaderID, loaderKept                               *class.Field
	threadID, threadStatus, threadInterrupted          *class.Field
	throwableBacktrace, throwableDepth, throwableCause *class.Field
	softClock                                          *class.Field

	classModifiers, threadHolder *class.Field // nil in versions of the JDK without them

	offsets Offsets
}

// Offsets are those of the fields that an engine reads by itself.
type Offsets struct {
	Constants uintptr // in a Class object: its array of constants
	ClassID   uintptr // in a Class object: the id of the class
	Array     uintptr // in a Class object: that of its array type, or null
	Referent  uintptr // in a Reference

	Form   uintptr // in a MethodHandle: its LambdaForm
	Entry  uintptr // in that: a MemberName
	Method uintptr // in that: a ResolvedMethodName
	Target uintptr // in that: the address of a class.Entry
}

// Offsets returns the offsets for this JDK, which are set before any Java runs.
func (vm *VM) Offsets() *Offsets { return &vm.known.offsets }

func kindIndex(k class.Kind) int { return strings.IndexByte(class.PrimitiveKinds, byte(k)) }

// Primitive returns a primitive type, or void.
func (vm *VM) Primitive(k class.Kind) *class.Class { return vm.known.primitives[kindIndex(k)] }

// ObjectClass returns java.lang.Object.
func (vm *VM) ObjectClass() *class.Class { return vm.known.object }

// A bootLoad loads classes one after another, until one fails.
type bootLoad struct {
	t   *Thread
	err error
}

func (b *bootLoad) class(name string) (c *class.Class) {
	if b.err == nil {
		c, b.err = b.t.BootClass(name)
	}
	return c
}

func (b *bootLoad) field(className, name string) *class.Field {
	if c := b.class(className); c != nil {
		return MustField(c, name)
	}
	return &class.Field{}
}

// loadKnown loads the first classes, before any Java runs.
func (t *Thread) loadKnown() error {
	vm, k, b := t.vm, &t.vm.known, bootLoad{t: t}
	object, found, err := vm.Image.Find("java.base", "java/lang/Object.class")
	if err != nil || !found || len(object) < 8 {
		return errors.Join(errors.New("the JDK's class library has no java.lang.Object"), err)
	}
	vm.classVersion = binary.BigEndian.Uint16(object[6:])
	const mirror = "java/lang/Class"
	k.object = b.class("java/lang/Object")
	k.classID, k.classStaticRefs = b.field(mirror, class.FieldID), b.field(mirror, class.FieldStaticRefs)
	k.classLoader, k.classModule = b.field(mirror, "classLoader"), b.field(mirror, "module")
	if k.class = b.class(mirror); b.err != nil {
		return b.err
	}
	k.classModifiers = k.class.LibraryField("modifiers")
	for i := range k.primitives {
		if k.primitives[i], err = vm.Classes.DefinePrimitive(class.Kind(class.PrimitiveKinds[i])); err != nil {
			return err
		}
	}
	for c := range vm.Classes.All() {
		if _, err := t.newMirror(c, Null, Null); err != nil {
			return err
		}
	}
	b.class("java/lang/Cloneable") // with Serializable, which Class needed: the interfaces of arrays
	k.string = b.class("java/lang/String")
	k.stringValue, k.stringCoder = b.field("java/lang/String", "value"), b.field("java/lang/String", "coder")
	k.loaderID, k.loaderKept = b.field("java/lang/ClassLoader", class.FieldID), b.field("java/lang/ClassLoader", class.FieldKept)
	const throwable = "java/lang/Throwable"
	k.throwableBacktrace, k.throwableDepth, k.throwableCause = b.field(throwable, "backtrace"), b.field(throwable, "depth"), b.field(throwable, "cause")
	k.softClock = b.field("java/lang/ref/SoftReference", "clock")
	for i, name := range boxNames {
		k.boxes[i] = b.class("java/lang/" + name)
	}
	k.offsets = Offsets{
		Constants: b.field(mirror, class.FieldConstants).Offset,
		ClassID:   k.classID.Offset,
		Array:     b.field(mirror, class.FieldArray).Offset,
		Referent:  b.field("java/lang/ref/Reference", "referent").Offset,
		Form:      b.field("java/lang/invoke/MethodHandle", "form").Offset,
		Entry:     b.field("java/lang/invoke/LambdaForm", "vmentry").Offset,
		Method:    b.field("java/lang/invoke/MemberName", "method").Offset,
		Target:    b.field("java/lang/invoke/ResolvedMethodName", class.FieldTarget).Offset,
	}
	state := "java/lang/Thread"
	k.threadID, k.threadInterrupted = b.field(state, "eetop"), b.field(state, "interrupted")
	if k.thread = b.class(state); b.err != nil {
		return b.err
	}
	if k.threadHolder = k.thread.LibraryField("holder"); k.threadHolder != nil {
		state = "java/lang/Thread$FieldHolder"
	}
	k.threadStatus = b.field(state, "threadStatus")
	return b.err
}
