// Package version says which Tenure this is.
package version

import (
	"fmt"
	"regexp"
	"runtime/debug"
)

const (
	release = "0.1.0"
	module  = "github.com/tenure/tenure"
)

// String returns the release, and after a plus the commit if the build knows it.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		if commit := commitOf(info); commit != "" {
			return fmt.Sprintf("%s+%.7s", release, commit)
		}
	}
	return release
}

func commitOf(info *debug.BuildInfo) string {
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" && info.Main.Path == module {
			return setting.Value
		}
	}
	// A module that was fetched at a commit has that at the end of its version.
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path == module {
			if match := regexp.MustCompile(`\d{14}-([0-9a-f]{12})`).FindStringSubmatch(m.Version); match != nil {
				return match[1]
			}
		}
	}
	return ""
}
