//go:build linux

package posix

import (
	"os/user"
	"strings"
	"unicode/utf8"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// isASCII reports whether s is the same in the charset of every locale.
func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// charset returns the name of the charset in which the system's names are written.
func charset(t *native.Thread) (vm.Value, error) {
	name, err := native.Property(t, "sun.jnu.encoding", "UTF-8")
	return name.Value(), err
}

// Encode returns the bytes by which the system knows a String.
func Encode(t *native.Thread, s native.Handle) (string, error) {
	if s == native.Null {
		return "", vm.NullPointer()
	}
	if text := t.GoString(s); isASCII(text) {
		return text, nil
	}
	name, err := charset(t)
	if err != nil {
		return "", err
	}
	encoded, err := t.CallMethod(s, "getBytes(Ljava/lang/String;)[B", name)
	if err != nil {
		return "", err
	}
	return string(vm.CopyOut[byte](t, encoded.Handle())), nil
}

// Decode makes a String of bytes from the system.
func Decode(t *native.Thread, s string) (native.Handle, error) {
	if isASCII(s) {
		return t.NewString(s)
	}
	name, err := charset(t)
	if err != nil {
		return native.Null, err
	}
	encoded, err := native.NewBytes(t, s)
	if err != nil {
		return native.Null, err
	}
	return t.Construct("java/lang/String", "([BLjava/lang/String;)V", encoded.Value(), name)
}

// DecodeAll makes a String[] of names from the system.
func DecodeAll(t *native.Thread, names []string) (native.Handle, error) {
	return native.NewArray(t, "java/lang/String", names, Decode)
}

// UserName returns the name of the user with a decimal ID.
func UserName(id string) (string, error) {
	u, err := user.LookupId(id)
	if err != nil {
		return "", err
	}
	return u.Username, nil
}

// SetText sets a String field to a name from the system.
func SetText(t *native.Thread, object native.Handle, field *library.Field, text string) error {
	s, err := Decode(t, text)
	if err == nil {
		t.SetField(object, field, s.Value())
	}
	return err
}
