package inet

import (
	"strings"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// localRoom is the size of the path in sockaddr_un.
const localRoom = 108

// LocalName returns the path of a Unix-domain socket, in a byte[], as Go's system calls take it.
func LocalName(t *native.Thread, array native.Handle) (string, error) {
	path := string(vm.CopyOut[byte](t, array))
	if len(path)+1 >= localRoom {
		return "", vm.Throwf("java/net/SocketException", "Unix domain path too long")
	}
	if strings.HasPrefix(path, "@") {
		path = "./" + path // Go would take it for a name outside the file system
	}
	return path, nil
}

// NewLocalPath is the reverse. It returns an empty byte[] for a socket that is not in the file system.
func NewLocalPath(t *native.Thread, name string) (native.Handle, error) {
	if strings.HasPrefix(name, "@") {
		name = ""
	} else if strings.HasPrefix(name, "./@") {
		name = name[len("./"):]
	}
	return native.NewBytes(t, name)
}
