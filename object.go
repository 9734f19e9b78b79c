package tenure

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/recorder"
)

// An Object holds a Java object, and keeps it alive until it is released or Go
// collects the Object. It is safe for concurrent use.
type Object struct {
	vm             *VM
	root           *world.Global
	class          string
	cleanup        runtime.Cleanup
	kept, released atomic.Bool
}

func (v *VM) hold(t *vm.Thread, h vm.Handle) *Object {
	o := &Object{vm: v, root: t.NewGlobal(h, v.rootName()), class: strings.Clone(t.ClassOf(h).JavaName())}
	o.cleanup = runtime.AddCleanup(o, (*world.Global).Release, o.root)
	if l, _ := t.Context().Value(v).(*loan); l != nil && l.scoped && l.thread == t {
		l.add(o)
	}
	return o
}

// Class returns the name of the object's class.
func (o *Object) Class() string { return o.class }

// Call calls an instance method, named as for [VM.Call].
func (o *Object) Call(ctx context.Context, method string, args ...any) (any, error) {
	return o.use(ctx, method, func(t *vm.Thread, receiver vm.Handle) (any, error) {
		if strings.HasPrefix(method, "<") {
			return nil, badCall("%s is no method", method)
		}
		methods, err := o.vm.members(t, t.ClassOf(receiver), method)
		if err != nil {
			return nil, err
		}
		return o.vm.invoke(t, methods, receiver, args)
	})
}

func (o *Object) use(ctx context.Context, member string, work func(*vm.Thread, vm.Handle) (any, error)) (any, error) {
	if o == nil {
		return nil, badCall("%s is called on a nil Object", member)
	}
	return o.vm.result(ctx, func(t *vm.Thread) (any, error) {
		h, err := o.handle(t)
		if err != nil {
			return nil, err
		}
		return work(t, h)
	})
}

// Release lets Java collect the object. Go's collector cannot see how large that
// is, so a program that makes many should not wait for it.
func (o *Object) Release() {
	if o != nil {
		o.released.Store(true)
		o.cleanup.Stop()
		o.root.Release()
	}
}

// Keep saves the object from being released when a native, or the work of [VM.Do], returns.
func (o *Object) Keep() { o.kept.Store(true) }

func (o *Object) handle(t *vm.Thread) (vm.Handle, error) {
	if o.vm == nil || o.vm.machine != t.VM() {
		return vm.Null, badCall("the %s belongs to another VM", o.class)
	}
	h := t.Local(o.root)
	if h == vm.Null {
		return vm.Null, badCall("the %s has been released", o.class)
	}
	runtime.KeepAlive(o)
	return h, nil
}

// rootName tells a recording which line of the Go program got an object.
func (v *VM) rootName() string {
	if v.recording == nil {
		return recorder.HeldFromGo
	}
	var callers [48]uintptr
	module := reflect.TypeFor[VM]().PkgPath()
	for frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])]); ; {
		f, more := frames.Next()
		if !strings.HasPrefix(f.Function, module+".") && !strings.HasPrefix(f.Function, module+"/internal/") && !strings.HasPrefix(f.Function, "runtime.") {
			return fmt.Sprintf("%s at %s:%d", recorder.HeldFromGo, filepath.Base(f.File), f.Line)
		} else if !more {
			return recorder.HeldFromGo
		}
	}
}
