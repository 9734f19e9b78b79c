package vm_test

import (
	"testing"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// counting defines a class whose initializer adds one to its field runs, and then does last.
func counting(th *vm.Thread, name string, last ...any) *class.Class {
	runs := classtest.Ref(name + " runs I")
	code := append(classtest.Parts{bytecode.Getstatic, runs, bytecode.Iconst1, bytecode.Iadd, bytecode.Putstatic, runs}, last...)
	file := classtest.Class{
		Major: 49, Name: name, Super: "java/lang/Object", Fields: []classtest.Member{{Flags: classfile.Static, Name: "runs", Descriptor: "I"}},
		Methods: []classtest.Member{{
			Flags: classfile.Static, Name: "<clinit>", Descriptor: "()V", Attributes: []classtest.Attribute{classtest.Code(2, 0, code, nil)},
		}},
	}
	return must(th.Loading.DefineClass(vm.Definition{Loader: th.VM().Classes.Boot, Bytes: file.Bytes()}))
}

func thrownBy(th *vm.Thread, err error) string {
	if err == nil {
		return "nothing"
	}
	return th.ClassOf(must(th.Catch(err))).Name
}

func TestInitializerRunsOnceAndOthersWaitForIt(t *testing.T) {
	onMainThread(t, func(th *vm.Thread) {
		c := counting(th, "Slow", bytecode.Bipush, 20, bytecode.I2l, bytecode.Invokestatic, classtest.Ref("java/lang/Thread sleep (J)V"), bytecode.Return)
		together(th, 4, func(other *vm.Thread, _ int) {
			check(other.Linking.Initialize(c))
			if runs := other.Get(vm.Null, &c.Fields[0]).Int(); runs != 1 || !c.IsInitialized() {
				t.Errorf("a thread went on after %d runs of the initializer, in state %d", runs, c.State.Load())
			}
		})
	})
}

func TestFailedInitializerIsNotRunAgain(t *testing.T) {
	onMainThread(t, func(th *vm.Thread) {
		c := counting(th, "Broken", bytecode.AconstNull, bytecode.Athrow)
		first := thrownBy(th, th.Linking.Initialize(c))
		second := thrownBy(th, th.Linking.Initialize(c))
		if runs := th.Get(vm.Null, &c.Fields[0]).Int(); first != "java/lang/ExceptionInInitializerError" || second != "java/lang/NoClassDefFoundError" || runs != 1 {
			t.Errorf("threw %s and then %s, in %d runs", first, second, runs)
		}
	})
}

func TestFailedResolutionStays(t *testing.T) {
	onMainThread(t, func(th *vm.Thread) {
		c := counting(th, "User", bytecode.New, classtest.ClassRef("Late"), bytecode.Return)
		index := uint16(1)
		for c.File.Pool.Tag(index) != classfile.TagClass || c.File.Pool.ClassName(index) != "Late" {
			index++
		}
		_, before := th.Linking.ResolveClass(c.Current, index)
		first := thrownBy(th, before)
		late := counting(th, "Late", bytecode.Return)
		_, after := th.Linking.ResolveClass(c.Current, index)
		if second := thrownBy(th, after); first != "java/lang/NoClassDefFoundError" || second != first || must(th.Loading.BootClass("Late")) != late {
			t.Errorf("threw %s, and once the class was there %s", first, second)
		}
	})
}
