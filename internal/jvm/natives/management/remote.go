package management

import (
	"os"
	"time"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// remoteSets serve RMI, and the agent that offers the beans through it.
var remoteSets = []native.Set{
	native.Class("sun/rmi/transport/GC", native.Leaf0("maxObjectInspectionAge()J", sinceFullCollection)),
	native.Class("jdk/internal/agent/FileSystemImpl", native.Func1("isAccessUserOnly0(Ljava/lang/String;)Z", isPrivateFile)),
}

// sinceFullCollection returns the milliseconds since the whole heap was last traced.
func sinceFullCollection(l native.Leaf) int64 {
	latest := l.VM().Started
	for _, h := range vm.State[history](l.VM()).Range {
		if c := h.(*collectorHistory).last.Load(); c != nil && c.full && c.end.After(latest) {
			latest = c.end
		}
	}
	return time.Since(latest).Milliseconds()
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
