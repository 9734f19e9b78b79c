package installed

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows/registry"
)

// Advice says how to get a JDK.
const Advice = "Install JDK 21 (winget install Microsoft.OpenJDK.21), or set JAVA_HOME to one."

// JDKs returns folders that may be Java homes: those in the registry, which are what the
// java.exe in Oracle's folder javapath starts, and those in the vendors' usual places.
func JDKs() (homes []string) {
	for _, root := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		for _, vendor := range []struct{ versions, below, value string }{
			{`JavaSoft\JDK`, "", "JavaHome"},
			{`Eclipse Adoptium\JDK`, `hotspot\MSI`, "Path"},
			{`Microsoft\JDK`, `hotspot\MSI`, "Path"},
			{`Azul Systems\Zulu`, "", "InstallationPath"},
		} {
			homes = append(homes, registered(root, `SOFTWARE\`+vendor.versions, vendor.below, vendor.value)...)
		}
	}
	for _, vendor := range []string{"Java", "Eclipse Adoptium", "Microsoft", "Zulu", "Amazon Corretto", "BellSoft", "RedHat"} {
		homes = append(homes, within("ProgramFiles", vendor)...)
		homes = append(homes, within("LOCALAPPDATA", `Programs\`+vendor)...)
	}
	for _, app := range within("USERPROFILE", `scoop\apps`) {
		homes = append(homes, filepath.Join(app, "current"))
	}
	return append(homes, within("USERPROFILE", ".jdks")...) // IntelliJ's
}

// registered returns a value from under each version's key.
func registered(root registry.Key, versions, below, value string) (found []string) {
	key, err := registry.OpenKey(root, versions, registry.READ)
	if err != nil {
		return nil
	}
	defer key.Close()
	names, _ := key.ReadSubKeyNames(0) // those that can be read
	for _, name := range names {
		if version, err := registry.OpenKey(key, filepath.Join(name, below), registry.READ); err == nil {
			if home, _, err := version.GetStringValue(value); err == nil {
				found = append(found, home)
			}
			version.Close()
		}
	}
	return found
}

// within lists a folder under the one that a variable names.
func within(variable, folder string) (paths []string) {
	root := os.Getenv(variable)
	if root == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(root, folder)) // most are not there
	for _, entry := range entries {
		paths = append(paths, filepath.Join(root, folder, entry.Name()))
	}
	return paths
}

// Folder returns the folder that a variable such as JAVA_HOME names. The shell's set keeps quotes and spaces.
func Folder(value string) string { return strings.Trim(value, `" `) }
