//go:build windows

// Package prefs has the natives through which java.util.prefs keeps its nodes in the registry.
//
// The library encodes every name and value as ASCII that ends in a zero, and takes a failure
// as the system's number for it, or as null.
package prefs

import (
	"cmp"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

// Sets are the package's natives.
var Sets = []native.Set{native.Class("java/util/prefs/WindowsPreferences",
	native.Func3("WindowsRegOpenKey(J[BI)[J", func(t *native.Thread, parent int64, name native.Handle, access int32) (native.Handle, error) {
		path := text(t, name)
		return open(t, parent, func(parent registry.Key) (registry.Key, bool, error) {
			key, err := registry.OpenKey(parent, path, uint32(access))
			return key, true, err
		})
	}),
	native.Func2("WindowsRegCreateKeyEx(J[B)[J", func(t *native.Thread, parent int64, name native.Handle) (native.Handle, error) {
		path := text(t, name)
		return open(t, parent, func(parent registry.Key) (registry.Key, bool, error) {
			return registry.CreateKey(parent, path, registry.READ)
		})
	}),
	native.Func1("WindowsRegCloseKey(J)I", func(t *native.Thread, key int64) (int32, error) {
		if isRoot(key) {
			return 0, nil
		}
		return code(win32.Close(t, key)), nil
	}),
	native.Func2("WindowsRegDeleteKey(J[B)I", deleter(registry.DeleteKey)),
	native.Func2("WindowsRegDeleteValue(J[B)I", deleter(registry.Key.DeleteValue)),
	native.Func1("WindowsRegFlushKey(J)I", func(t *native.Thread, key int64) (int32, error) {
		return code(use(t, key, func(key registry.Key) error { return result(flushKey.Call(uintptr(key))) })), nil
	}),
	native.Func2("WindowsRegQueryValueEx(J[B)[B", func(t *native.Thread, key int64, name native.Handle) (native.Handle, error) {
		wanted := text(t, name)
		return fetch(t, key, func(key registry.Key) (string, error) {
			value, _, err := key.GetStringValue(wanted)
			return value, err
		})
	}),
	native.Func3("WindowsRegSetValueEx(J[B[B)I", func(t *native.Thread, key int64, name, value native.Handle) (int32, error) {
		n, v := text(t, name), text(t, value)
		return code(use(t, key, func(key registry.Key) error { return key.SetStringValue(n, v) })), nil
	}),
	native.Func1("WindowsRegQueryInfoKey(J)[J", func(t *native.Thread, key int64) (native.Handle, error) {
		var info registry.KeyInfo
		err := use(t, key, func(key registry.Key) error {
			found, err := key.Stat()
			if err == nil {
				info = *found
			}
			return err
		})
		return vm.NewPrimitives(t, class.Long, []int64{int64(info.SubKeyCount), int64(code(err)), int64(info.ValueCount), int64(info.MaxSubKeyLen), int64(info.MaxValueNameLen)})
	}),
	native.Func3("WindowsRegEnumKeyEx(JII)[B", enumerator(advapi("RegEnumKeyExW"))),
	native.Func3("WindowsRegEnumValue(JII)[B", enumerator(advapi("RegEnumValueW"))),
)}

func advapi(name string) *windows.LazyProc { return dll.Function("advapi32.dll", name) }

var flushKey = advapi("RegFlushKey")

// result converts what a function of the registry returns.
func result(errno, _ uintptr, _ error) error {
	if uint32(errno) != 0 {
		return windows.Errno(uint32(errno))
	}
	return nil
}

func code(err error) int32 {
	if err == nil {
		return 0
	}
	return int32(cmp.Or(win32.Errno(err), windows.ERROR_INVALID_DATA))
}

func text(t *native.Thread, array native.Handle) string {
	return windows.ByteSliceToString(vm.CopyOut[byte](t, array))
}

// isRoot reports whether a key is one of those that are always open, such as HKEY_CURRENT_USER.
func isRoot(key int64) bool { return key < 0 }

func use(t *native.Thread, key int64, call func(registry.Key) error) error {
	if isRoot(key) {
		return win32.Do(t, func() error { return call(registry.Key(key)) })
	}
	return win32.Use(t, key, func(f win32.File) error { return call(registry.Key(f.Handle)) })
}

// open returns the key, the error, and whether the key was made (1) or existed (2).
func open(t *native.Thread, parent int64, call func(registry.Key) (key registry.Key, existed bool, err error)) (native.Handle, error) {
	var key registry.Key
	var existed bool
	err := use(t, parent, func(parent registry.Key) (err error) {
		key, existed, err = call(parent)
		return err
	})
	if err == nil && !isRoot(int64(key)) {
		win32.Adopt(t, windows.Handle(key), windows.RegCloseKey)
	}
	return vm.NewPrimitives(t, class.Long, []int64{int64(key), int64(code(err)), 1 + vm.Bool(existed).Long()})
}

func deleter(remove func(registry.Key, string) error) func(*native.Thread, int64, native.Handle) (int32, error) {
	return func(t *native.Thread, key int64, name native.Handle) (int32, error) {
		unwanted := text(t, name)
		return code(use(t, key, func(key registry.Key) error { return remove(key, unwanted) })), nil
	}
}

func fetch(t *native.Thread, key int64, call func(registry.Key) (string, error)) (native.Handle, error) {
	var s string
	if use(t, key, func(key registry.Key) (err error) {
		s, err = call(key)
		return err
	}) != nil {
		return native.Null, nil
	}
	return native.NewBytes(t, s+"\x00")
}

// enumerator makes a native that returns the name of a key's ith child or value.
func enumerator(enumerate *windows.LazyProc) func(*native.Thread, int64, int32, int32) (native.Handle, error) {
	return func(t *native.Thread, key int64, i, room int32) (native.Handle, error) {
		return fetch(t, key, func(key registry.Key) (string, error) {
			name := make([]uint16, room)
			err := result(enumerate.Call(uintptr(key), uintptr(i), uintptr(unsafe.Pointer(&name[0])), uintptr(unsafe.Pointer(&room)), 0, 0, 0, 0))
			return windows.UTF16ToString(name), err
		})
	}
}
