package files

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// A Mount shows a tree of Go's to one VM as read-only files. A nil one holds nothing.
type Mount struct{ FS fs.FS }

// Mounted returns the path by which Java knows a name in a mount's tree.
func Mounted(name string) string { return filepath.Join(MountPoint, name) }

// Name returns the name in the tree that a path stands for, if the path lies within the mount.
func (m *Mount) Name(systemPath string) (name string, within bool) {
	if m == nil {
		return "", false
	}
	clean := filepath.Clean(strings.TrimPrefix(systemPath, longPrefix))
	if clean == MountPoint {
		return ".", true
	}
	name, within = strings.CutPrefix(clean, MountPoint+string(filepath.Separator))
	return filepath.ToSlash(name), within
}
