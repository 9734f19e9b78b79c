package vm

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// known holds the classes and fields that the VM itself uses often.
type known struct {
	object, class, string, thread *class.Class
	primitives                    [len(class.PrimitiveKinds)]*class.Class
	boxes                         [len(boxNames)]*class.Class

	classID, classStaticRefs, classLoader, classModule *class.Field
	classTraits, classSuper                            *class.Field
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
	Traits    uintptr // in a Class object: see [ModifierTraits]
	Super     uintptr // in a Class object: the id of what getSuperclass returns, or 0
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
		c, b.err = b.t.Loading.BootClass(name)
	}
	return c
}

func (b *bootLoad) field(f *library.Field) *class.Field { return b.fieldOf(f.Classes[0], f) }

func (b *bootLoad) fieldOf(className string, f *library.Field) *class.Field {
	if c := b.class(className); c != nil {
		return c.LibraryField(f)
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
	k.classID, k.classStaticRefs = b.fieldOf(mirror, library.ID), b.field(library.ClassStaticRefs)
	k.classTraits, k.classSuper = b.field(library.ClassTraits), b.field(library.ClassSuper)
	k.classLoader, k.classModule = b.field(library.ClassLoader), b.field(library.ClassModule)
	if k.class = b.class(mirror); b.err != nil {
		return b.err
	}
	k.classModifiers = k.class.LibraryField(library.ClassModifiers)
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
	k.stringValue, k.stringCoder = b.field(library.StringValue), b.field(library.StringCoder)
	k.loaderID, k.loaderKept = b.fieldOf("java/lang/ClassLoader", library.ID), b.field(library.LoaderKept)
	k.throwableBacktrace, k.throwableDepth, k.throwableCause = b.field(library.ThrowableBacktrace), b.field(library.ThrowableDepth), b.field(library.ThrowableCause)
	k.softClock = b.field(library.SoftClock)
	for i, name := range boxNames {
		k.boxes[i] = b.class("java/lang/" + name)
	}
	k.offsets = Offsets{
		Constants: b.field(library.ClassConstants).Offset,
		ClassID:   k.classID.Offset,
		Traits:    k.classTraits.Offset,
		Super:     k.classSuper.Offset,
		Array:     b.field(library.ClassArray).Offset,
		Referent:  b.field(library.Referent).Offset,
		Form:      b.field(library.HandleForm).Offset,
		Entry:     b.field(library.FormEntry).Offset,
		Method:    b.field(library.MemberMethod).Offset,
		Target:    b.field(library.ResolvedTarget).Offset,
	}
	state := "java/lang/Thread"
	k.threadID, k.threadInterrupted = b.field(library.ThreadNumber), b.field(library.ThreadInterrupted)
	if k.thread = b.class(state); b.err != nil {
		return b.err
	}
	if k.threadHolder = k.thread.LibraryField(library.ThreadHolder); k.threadHolder != nil {
		state = "java/lang/Thread$FieldHolder"
	}
	k.threadStatus = b.fieldOf(state, library.ThreadStatus)
	return b.err
}
