package locale

import "golang.org/x/sys/windows"

// ofUser returns the display language.
func ofUser() string {
	names, err := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME)
	if err != nil || len(names) == 0 {
		return ""
	}
	return names[0]
}
