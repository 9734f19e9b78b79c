package files

import (
	"io/fs"
	"path"
	"strings"
)

// MountPoint is where Java finds the files of a [Mount]. Nothing can be made there.
const MountPoint = "/proc/tenure"

// A Mount shows a tree of Go's to one VM as read-only files. A nil one holds nothing.
type Mount struct{ FS fs.FS }

// Mounted returns the path by which Java knows a name in a mount's tree.
func Mounted(name string) string { return path.Join(MountPoint, name) }

// Name returns the name in the tree that a path stands for, if the path lies within the mount.
func (m *Mount) Name(systemPath string) (name string, within bool) {
	if m == nil || !strings.HasPrefix(systemPath, MountPoint) {
		return "", false
	}
	clean := path.Clean(systemPath)
	if clean == MountPoint {
		return ".", true
	}
	return strings.CutPrefix(clean, MountPoint+"/")
}
