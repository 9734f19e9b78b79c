package invoke

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A frameWriter has the fields that describe a frame, in one class of frame objects. Up to
// JDK 21 those have a MemberName; later they have its flags, and a class or a ResolvedMethodName.
type frameWriter struct {
	info                                 *class.Class
	resolved                             resolvedMethods // zero if only the class is wanted
	bci, version, member, flags, subject *class.Field
	memberClass                          *class.Field
}

func (w *frameWriter) prepare(t *native.Thread, info handle) (err error) {
	c := t.ClassOf(info)
	if c == w.info {
		return nil
	}
	*w = frameWriter{
		bci: c.LibraryField(library.FrameBCI), version: c.LibraryField(library.FrameVersion), member: c.LibraryField(library.FrameMember),
		flags: c.LibraryField(library.FrameFlags), subject: c.LibraryField(library.FrameSubject),
	}
	if w.member != nil {
		m := t.ClassOf(t.Get(info, w.member).Handle())
		w.flags, w.subject, w.memberClass = m.LibraryField(library.MemberFlags), m.LibraryField(library.MemberMethod), m.LibraryField(library.MemberClass)
	}
	if c.Extends("java/lang/StackFrameInfo") {
		if w.resolved, err = findResolvedMethods(t); err != nil {
			return err
		}
	}
	w.info = c
	return nil
}

// describe fills an element of a Class[], or of an array of frame objects.
func (w *frameWriter) describe(t *native.Thread, frames handle, index int, f vm.Frame) (err error) {
	defer t.Release(t.Mark())
	subject := t.Mirror(f.Method.Class)
	if t.ClassOf(frames).Component == t.ClassOf(subject) {
		t.SetElement(frames, index, subject.Value())
		return nil
	}
	info := t.Element(frames, index).Handle()
	if err = w.prepare(t, info); err == nil && w.resolved.class != nil {
		subject, err = w.resolved.create(t, f.Method.Call())
	}
	if err == nil {
		t.WithLeaf(func(l native.Leaf) { w.write(l, l.Ref(info), l.Ref(subject), f) })
	}
	return err
}

func (w *frameWriter) write(l native.Leaf, info, subject object.Ref, f vm.Frame) {
	set := func(r object.Ref, field *class.Field, v vm.Value) {
		if field != nil {
			l.Write(r, field.Offset, field.Kind, v)
		}
	}
	m, flags := f.Method, vm.Int(methodFlags(f.Method))
	set(info, w.bci, vm.Int(f.BCI))
	set(info, w.version, vm.Int(f.VersionTag()))
	if w.member != nil {
		kind := classfile.RefInvokeSpecial
		if m.IsStatic() {
			kind = classfile.RefInvokeStatic
		}
		info, flags = l.Load(info, w.member.Offset), flags|vm.Int(kind<<refKindShift)
		set(info, w.memberClass, vm.Value(l.Mirror(m.Class)))
	} else {
		const walkerBits = -1 << refKindShift // the rest is left from the frame that the object last described
		if flags |= l.Get(info, w.flags) & vm.Int(walkerBits); m.Traits().Hidden {
			flags |= vm.Int(hiddenMember)
		}
	}
	set(info, w.flags, flags)
	set(info, w.subject, vm.Value(subject))
}

// describeMonitors serves jdk.tracePinnedThreads. The locals and operands become null, since none would be a lie.
func describeMonitors(t *native.Thread, frames handle, index int, f vm.Frame) error {
	defer t.Release(t.Mark())
	info, held := t.Element(frames, index).Handle(), t.Walker.FrameMonitors(t, f)
	monitors, err := t.BuildArray(t.VM().ObjectClass(), len(held), func(i int) (handle, error) { return held[i], nil })
	if err == nil {
		t.SetField(info, library.FrameMonitors, monitors.Value())
		t.SetField(info, library.FrameLocals, native.Null.Value())
		t.SetField(info, library.FrameOperands, native.Null.Value())
	}
	return err
}

// frameOf returns the frame that a StackFrameInfo describes.
func frameOf(t *native.Thread, info handle) vm.Frame {
	var entry class.Address
	if member := t.ClassOf(info).LibraryField(library.FrameMember); member != nil {
		entry = t.Linking.MemberEntry(t.Get(info, member).Handle())
	} else {
		entry = class.Address(t.Field(t.Field(info, library.FrameSubject).Handle(), library.ResolvedTarget).Int())
	}
	return t.VM().PastFrame(entry, uint16(t.Field(info, library.FrameVersion)), int(t.Field(info, library.FrameBCI).Int()))
}
