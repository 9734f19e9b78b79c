//go:build linux

package io

import (
	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

var console = native.Class("java/io/Console",
	native.Func1("echo(Z)Z", echo),
	native.Constant("encoding()Ljava/lang/String;", 0), // null: a terminal has no charset of its own here
	native.Func0("istty()Z", func(t *native.Thread) (bool, error) { return isTerminal(t, 0) && isTerminal(t, 1), nil }),
	native.Func0("ttyStatus()I", terminals),
)

var consoleImpl = native.Class("jdk/internal/io/JdkConsoleImpl", native.Func1("echo(Z)Z", echo))

func settings(f posix.File) (*unix.Termios, error) { return unix.IoctlGetTermios(f.Host, unix.TCGETS) }

func isTerminal(t *native.Thread, fd int32) bool {
	_, err := posix.With(t, fd, settings)
	return err == nil
}

// terminals returns a bit for each standard stream that is a terminal.
func terminals(t *native.Thread) (bits int32, _ error) {
	for fd := range int32(posix.Standard) {
		if isTerminal(t, fd) {
			bits |= 1 << fd
		}
	}
	return bits, nil
}

// echo turns the echo of typed characters on or off, and returns what it was.
func echo(t *native.Thread, on bool) (was bool, _ error) {
	err := posix.Use(t, 0, func(f posix.File) error {
		s, err := settings(f)
		if err != nil {
			return err
		}
		was = s.Lflag&unix.ECHO != 0
		if s.Lflag &^= unix.ECHO; on {
			s.Lflag |= unix.ECHO
		}
		return unix.IoctlSetTermios(f.Host, unix.TCSETS, s)
	})
	return was, posix.IOException(err)
}
