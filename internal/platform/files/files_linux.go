package files

// SharedTemp is Java's temporary folder, where the JDK's tools look for VMs
// whatever TMPDIR says.
func SharedTemp() string { return "/tmp" }
