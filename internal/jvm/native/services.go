package native

import (
	"time"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// What the natives of every system ask of the VM.

// Property returns a system property as it is now, whatever a security manager
// would say, or a fallback.
func Property(t *Thread, name, otherwise string) (Handle, error) {
	system, err := t.Loading.BootClass("java/lang/System")
	if err != nil {
		return Null, err
	}
	key, err := t.NewString(name)
	if err != nil {
		return Null, err
	}
	fallback, err := t.NewString(otherwise)
	properties := t.Get(Null, system.LibraryField(library.SystemProperties)).Handle()
	if err != nil || properties == Null {
		return fallback, err
	}
	value, err := t.CallMethod(properties, "getProperty(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;", key.Value(), fallback.Value())
	return value.Handle(), err
}

// NewBytes makes a byte[].
func NewBytes[T string | []byte](t *Thread, b T) (Handle, error) {
	return vm.NewPrimitives(t, class.Byte, []byte(b))
}

// NewArray makes an array of a class of the JDK, with an element for each item.
func NewArray[T any](t *Thread, component string, items []T, element func(*Thread, T) (Handle, error)) (Handle, error) {
	c, err := t.Loading.BootClass(component)
	if err != nil {
		return Null, err
	}
	return t.BuildArray(c, len(items), func(i int) (Handle, error) { return element(t, items[i]) })
}

// Detach runs a call that nothing can interrupt on a goroutine of its own, so
// that the thread can leave if the VM halts. In that case abandon gets the result.
func Detach[R any](t *Thread, call func() (R, error), abandon func(R)) (none R, _ error) {
	var result R
	var err error
	ready := make(chan struct{})
	go func() {
		result, err = call()
		close(ready)
	}()
	if halted := t.Await(ready); halted != nil {
		go func() {
			if <-ready; err == nil && abandon != nil {
				abandon(result)
			}
		}()
		return none, halted
	}
	return result, err
}

// OwnsProcess reports whether the VM is the whole program, and not a guest in one.
func OwnsProcess(v *vm.VM) bool { return v.Library().HandleSignals }

// Timeout converts the library's timeout, in which any negative value means none.
func Timeout(millis int64) time.Duration {
	if millis < 0 {
		return vm.Forever
	}
	return vm.Millis(millis)
}
