//go:build unix

package installed

// Advice says how to get a JDK.
const Advice = "Install JDK 17 (on Debian or Ubuntu: sudo apt-get install openjdk-17-jdk-headless), or set JAVA_HOME to one."

// JDKs returns none: a package manager puts the JDK's own java on PATH.
func JDKs() []string { return nil }

// Folder returns the folder that a variable such as JAVA_HOME names.
func Folder(value string) string { return value }
