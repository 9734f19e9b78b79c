//go:build windows

package beans

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
)

// The agent for remote management refuses a file of passwords that others can use.
var passwordFiles = native.Class("jdk/internal/agent/FileSystemImpl",
	native.Nothing("init0()V"),
	askOfPath("isSecuritySupported0(Ljava/lang/String;)Z", keepsAccessLists),
	askOfPath("isAccessUserOnly0(Ljava/lang/String;)Z", isPrivate),
)

func askOfPath(signature string, ask func(path string) (bool, error)) native.Method {
	return native.Func1(signature, func(t *native.Thread, name native.Handle) (bool, error) {
		path, err := win32.Name(t, name)
		if err != nil {
			return false, err
		}
		answer, err := win32.Get(t, func() (bool, error) { return ask(path) })
		return answer, win32.IOException(err)
	})
}

func keepsAccessLists(path string) (bool, error) {
	var flags uint32
	volume, err := win32.Volume(path)
	if err == nil {
		err = windows.GetVolumeInformation(win32.Wide(volume), nil, 0, nil, nil, &flags, nil, 0)
	}
	return flags&windows.FILE_PERSISTENT_ACLS != 0, err
}

// isPrivate reports whether nobody but its owner is allowed to read, write or run a file.
func isPrivate(path string) (bool, error) {
	const uses = windows.FILE_READ_DATA | windows.FILE_WRITE_DATA | windows.FILE_APPEND_DATA | windows.FILE_EXECUTE |
		windows.GENERIC_READ | windows.GENERIC_WRITE | windows.GENERIC_EXECUTE | windows.GENERIC_ALL
	security, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION|windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return false, err
	}
	owner, _, err := security.Owner()
	list, _, missing := security.DACL()
	if err != nil || missing != nil || list == nil { // without a list, anyone may do anything
		return false, err
	}
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if err := windows.GetAce(list, i, &entry); err != nil {
			return false, err
		}
		if entry.Header.AceType == windows.ACCESS_ALLOWED_ACE_TYPE && entry.Mask&uses != 0 && !owner.Equals((*windows.SID)(unsafe.Pointer(&entry.SidStart))) {
			return false, nil
		}
	}
	return true, nil
}
