package files

import "path"

// ListsDescriptors reports whether a folder, named without links, is that of a process's open files.
func ListsDescriptors(folder string) bool {
	ofProcess, _ := path.Match("/proc/*/fd", folder)
	ofThread, _ := path.Match("/proc/*/task/*/fd", folder)
	return ofProcess || ofThread
}
