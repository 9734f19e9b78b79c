//go:build linux

package nio

import (
	"cmp"
	"os/user"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

var users = native.Class(unixNatives,
	native.Func1("getpwuid(I)[B", nameByID(posix.UserName)),
	native.Func1("getgrgid(I)[B", nameByID(func(id string) (string, error) {
		g, err := user.LookupGroupId(id)
		if err != nil {
			return "", err
		}
		return g.Name, nil
	})),
	native.Func1("getpwnam0(J)I", idByName(func(name string) (string, error) {
		u, err := user.Lookup(name)
		if err != nil {
			return "", err
		}
		return u.Uid, nil
	})),
	native.Func1("getgrnam0(J)I", idByName(func(name string) (string, error) {
		g, err := user.LookupGroup(name)
		if err != nil {
			return "", err
		}
		return g.Gid, nil
	})),
)

func nameByID(find func(id string) (string, error)) func(*native.Thread, int32) (native.Handle, error) {
	return func(t *native.Thread, id int32) (native.Handle, error) {
		return bytesOf(t, func() (string, error) {
			name, err := find(strconv.Itoa(int(uint32(id))))
			if err != nil {
				return "", cmp.Or(posix.Errno(err), unix.ENOENT)
			}
			return name, nil
		})
	}
}

// idByName makes a native that returns -1 for an unknown name.
func idByName(find func(name string) (string, error)) func(*native.Thread, int64) (int32, error) {
	return func(t *native.Thread, name int64) (int32, error) {
		text, err := posix.Get(t, func() (string, error) { return find(posix.CString(name)) })
		if errno := posix.Errno(err); errno != 0 && errno != unix.ENOENT {
			return -1, unixException(t, errno)
		}
		if id, err := strconv.ParseUint(text, 10, 32); err == nil {
			return int32(id), nil
		}
		return -1, nil
	}
}
