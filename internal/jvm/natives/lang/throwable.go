package lang

import (
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var throwable = native.Class("java/lang/Throwable",
	native.Func2("fillInStackTrace(I)Ljava/lang/Throwable;", func(t *native.Thread, this native.Handle, _ int32) (native.Handle, error) {
		return this, t.Walker.FillInStackTrace(this)
	}),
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
	for i, f := range frames[:min(len(frames), t.Length(elements))] {
		if err := FillElement(t, t.Element(elements, i).Handle(), f); err != nil {
			return err
		}
	}
	return nil
}

// FillElement describes a frame in a StackTraceElement.
func FillElement(t *native.Thread, element native.Handle, f vm.Frame) error {
	defer t.Release(t.Mark())
	c := f.Method.Class
	t.SetField(element, library.ElementClass, t.Mirror(c).Value())
	t.SetField(element, library.ElementLine, vm.Int(f.Line()))
	if !c.Loader.IsBoot() {
		t.SetField(element, library.ElementLoader, t.Field(t.Loading.LoaderObject(c.Loader), library.LoaderName))
	}
	name, err := t.ClassName(c)
	if err != nil {
		return err
	}
	t.SetField(element, library.ElementClassName, name.Value())
	for _, text := range [...]struct {
		field *library.Field
		value string
	}{
		{library.ElementMethod, f.Method.Name}, {library.ElementFile, f.SourceFile()},
		{library.ElementModule, c.Module().Name}, {library.ElementModuleVersion, c.Module().Version},
	} {
		if text.value == "" {
			continue
		}
		s, err := t.Intern(text.value)
		if err != nil {
			return err
		}
		t.SetField(element, text.field, s.Value())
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
