package gclog

import "strings"

// FileOf returns the file that an -Xlog option names, with %p and %t as they were given, or "".
func FileOf(option string) string {
	parts, _ := splitOption(option) // a bad option names none
	if len(parts) < 2 || parts[1] == "stdout" || parts[1] == "stderr" || strings.HasPrefix(parts[1], "#") {
		return ""
	}
	return strings.Trim(strings.TrimPrefix(parts[1], "file="), `"`)
}
