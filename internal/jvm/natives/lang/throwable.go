package lang

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var throwable = native.Class("java/lang/Throwable",
	native.TryLeaf2("fillInStackTrace(I)Ljava/lang/Throwable;", func(l native.Leaf, this object.Ref, _ int32) (object.Ref, error) {
		if !l.TryFillInStackTrace(this) {
			return object.Null, vm.ErrDeclined
		}
		return this, nil
	}).Or(native.Func2("", func(t *native.Thread, this native.Handle, _ int32) (native.Handle, error) {
		return this, t.Walker.FillInStackTrace(this)
	})),
)

var stackTraceElement = native.Class("java/lang/StackTraceElement",
	native.Proc2("initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V",
		func(t *native.Thread, elements, throwable native.Handle) error {
			return fillElements(t, elements, t.Field(throwable, library.ThrowableBacktrace).Handle(), 0)
		}),
	native.Proc3("initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V", fillElements),
)

func fillElements(t *native.Thread, elements, backtrace native.Handle, _ int32) error {
	frames, _ := t.Walker.Backtrace(backtrace)
	w := elementWriter{t: t}
	for i, f := range frames[:min(len(frames), t.Length(elements))] {
		if err := w.fill(t.Element(elements, i).Handle(), f); err != nil {
			return err
		}
	}
	return nil
}

// FillElement describes a frame in a StackTraceElement.
func FillElement(t *native.Thread, element native.Handle, f vm.Frame) error {
	defer t.Release(t.Mark())
	return (&elementWriter{t: t}).fill(element, f)
}

// An elementWriter fills StackTraceElements. Neighbours often have the same class, file or module, so it keeps its last strings.
type elementWriter struct {
	t     *native.Thread
	texts [5]struct {
		field  *class.Field
		value  string
		string native.Handle
	}
	holder, line *class.Field
}

func (w *elementWriter) fill(element native.Handle, f vm.Frame) (err error) {
	t, c := w.t, f.Method.Class
	if w.holder == nil {
		k := t.ClassOf(element)
		w.holder, w.line = k.LibraryField(library.ElementClass), k.LibraryField(library.ElementLine)
		for i, field := range [...]*library.Field{
			library.ElementClassName, library.ElementMethod, library.ElementFile, library.ElementModule, library.ElementModuleVersion,
		} {
			w.texts[i].field = k.LibraryField(field)
		}
	}
	t.Set(element, w.holder, t.Mirror(c).Value())
	t.Set(element, w.line, vm.Int(f.Line()))
	if !c.Loader.IsBoot() {
		t.SetField(element, library.ElementLoader, t.Field(t.Loading.LoaderObject(c.Loader), library.LoaderName))
	}
	for i, value := range [...]string{c.Name, f.Method.Name, f.SourceFile(), c.Module().Name, c.Module().Version} {
		text := &w.texts[i]
		if value == "" {
			continue
		} else if value != text.value {
			if text.value = value; i == 0 {
				value = c.JavaName()
			}
			if text.string, err = t.Intern(value); err != nil {
				return err
			}
		}
		t.Set(element, text.field, text.string.Value())
	}
	return nil
}

// NewElements makes a StackTraceElement[] for frames whose classes stay loaded meanwhile.
func NewElements(t *native.Thread, frames []vm.Frame) (native.Handle, error) {
	c, err := t.Loading.BootClass("java/lang/StackTraceElement")
	if err != nil {
		return native.Null, err
	}
	return t.BuildArray(c, len(frames), func(i int) (native.Handle, error) {
		element, err := t.New(c)
		if err != nil {
			return native.Null, err
		}
		return element, FillElement(t, element, frames[i])
	})
}

var nullPointer = native.Class("java/lang/NullPointerException",
	native.Func1("getExtendedNPEMessage()Ljava/lang/String;", func(t *native.Thread, this native.Handle) (native.Handle, error) {
		frames, hiddenTop := t.Walker.Backtrace(t.Field(this, library.ThrowableBacktrace).Handle())
		if t.VM().PlainNullMessages.Load() || hiddenTop || len(frames) == 0 || frames[0].BCI < 0 || frames[0].Method.Flags.Has(classfile.Native) {
			return native.Null, nil
		}
		m := frames[0].Method
		if message := bytecode.NullMessage(m.Version.File, m.Method, frames[0].BCI); message != "" {
			return t.NewString(message)
		}
		return native.Null, nil
	}),
)
