//go:build unix

package locale

// ofUser is empty, since the environment is the only setting.
func ofUser() string { return "" }
