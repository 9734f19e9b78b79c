//go:build windows

package io

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/platform/dll"
)

var console = native.Class("java/io/Console",
	native.Func1("echo(Z)Z", echo),
	native.Func0("encoding()Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
		page, err := windows.GetConsoleCP()
		if err != nil {
			return native.Null, nil
		}
		return t.NewString(win32.ConsoleCharset(page))
	}),
	native.Func0("istty()Z", func(t *native.Thread) (bool, error) { return win32.IsTerminal(t, 0) && win32.IsTerminal(t, 1), nil }),
	native.Func0("ttyStatus()I", func(t *native.Thread) (bits int32, _ error) {
		for stream := range int32(win32.Standard) {
			if win32.IsTerminal(t, stream) {
				bits |= 1 << stream
			}
		}
		return bits, nil
	}),
)

var consoleImpl = native.Class("jdk/internal/io/JdkConsoleImpl", native.Func1("echo(Z)Z", echo))

// echo turns the echo of typed characters on or off, and returns what it was.
func echo(t *native.Thread, on bool) (was bool, _ error) {
	err := win32.Use(t, win32.StandardHandle(t.VM(), 0), func(f win32.File) error {
		var mode uint32
		if err := windows.GetConsoleMode(f.Handle, &mode); err != nil {
			return err
		}
		was = mode&windows.ENABLE_ECHO_INPUT != 0
		if mode &^= windows.ENABLE_ECHO_INPUT; on {
			mode |= windows.ENABLE_ECHO_INPUT
		}
		return windows.SetConsoleMode(f.Handle, mode)
	})
	return was, win32.IOException(err)
}

var peekConsoleInput = dll.Kernel32("PeekConsoleInputW")

// An inputRecord is INPUT_RECORD, as it is for a key.
type inputRecord struct {
	kind                     uint16
	down                     int32
	repeats, key, scan, char uint16
	modifiers                uint32
}

// typed counts the keys up to the last Enter, since a console gives only whole lines.
func typed(input windows.Handle) (inLines int64, _ error) {
	const keyEvent = 1
	var n uint32
	if err := windows.GetNumberOfConsoleInputEvents(input, &n); err != nil || n == 0 {
		return 0, err
	}
	events := make([]inputRecord, n)
	if err := dll.Check(peekConsoleInput.Call(uintptr(input), uintptr(unsafe.Pointer(&events[0])), uintptr(n), uintptr(unsafe.Pointer(&n)))); err != nil {
		return 0, err
	}
	var keys int64
	for _, e := range events[:n] {
		if e.kind == keyEvent && e.down != 0 {
			if keys++; e.char == '\r' {
				inLines = keys
			}
		}
	}
	return inLines, nil
}
