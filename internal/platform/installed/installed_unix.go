//go:build unix

package installed

// JDKs returns none: a package manager puts the JDK's own java on PATH.
func JDKs() []string { return nil }

// Folder returns the folder that a variable such as JAVA_HOME names.
func Folder(value string) string { return value }
