//go:build linux

package beans

import (
	"os"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/natives/management"
)

var fileSets = []native.Set{
	native.Class("com/sun/management/internal/HotSpotDiagnostic", native.Proc3("dumpHeap0(Ljava/lang/String;Z)V", dumpHeap)),
	native.Class("jdk/internal/agent/FileSystemImpl", native.Func1("isAccessUserOnly0(Ljava/lang/String;)Z", isPrivateFile)),
}

func dumpHeap(t *native.Thread, _, file native.Handle, live bool) error {
	path, err := posix.Encode(t, file)
	if err != nil {
		return err
	}
	return posix.IOException(management.DumpHeap(t, path, live))
}

// isPrivateFile reports whether only its owner may read and write a file of passwords.
func isPrivateFile(t *native.Thread, name native.Handle) (bool, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return false, err
	}
	info, err := posix.Get(t, func() (os.FileInfo, error) { return os.Stat(path) })
	if err != nil {
		return false, posix.IOException(err)
	}
	return info.Mode()&0o066 == 0, nil
}
