//go:build windows

package io

import (
	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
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
