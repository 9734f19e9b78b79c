// Package jdk finds the Java installation whose class library Tenure boots.
//
// In a home made by [JDK.Link], bin/java uses that home. For any other program
// JAVA_HOME decides if it is set, and a wrong value is an error rather than a
// reason to look elsewhere. Otherwise the java on PATH is followed through its
// links to its home. On Windows that may be a shim or an old Java, and then the newest
// installed JDK serves. Nothing is executed: the version comes from the home's release file.
package jdk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/installed"
)

// Oldest is the first feature release whose class library Tenure can boot.
const Oldest = 17

// BundleList is the file in which a bundle lists its class path, an entry a line.
const BundleList = "tenure-classpath"

// A JDK is a Java installation with a class library.
type JDK struct {
	Home    string // absolute, without symbolic links
	Version string // such as "17.0.15"
	Date    string // the release date, or ""
	Feature int    // the first number of Version
	Bundled string // the class path that tenure bundle has put in it, or ""
}

// Find returns the JDK that the environment names.
func Find() (JDK, error) {
	if own := OwnHome(); own != "" {
		return openNamed("the home of this java", own)
	}
	if home := installed.Folder(os.Getenv("JAVA_HOME")); home != "" {
		return openNamed("JAVA_HOME", home)
	}
	j, err := onPath()
	if err != nil {
		if other, found := newest(installed.JDKs()); found {
			return other, nil
		}
	}
	return j, err
}

func onPath() (JDK, error) {
	java, err := exec.LookPath("java")
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	if err != nil {
		return JDK{}, errors.New("no JDK found: JAVA_HOME is not set and there is no java on PATH.\n" + installed.Advice)
	}
	return openNamed("the home of the java on PATH", filepath.Dir(filepath.Dir(java)))
}

func openNamed(origin, home string) (JDK, error) {
	j, err := Open(home)
	if err != nil {
		return JDK{}, fmt.Errorf("%s, %s, %w.\n%s", origin, home, err, installed.Advice)
	}
	return j, nil
}

// newest passes over the folders that are no JDK which Tenure can use.
func newest(homes []string) (best JDK, found bool) {
	for _, home := range homes {
		if j, err := Open(home); err == nil && cmp.Or(cmp.Compare(j.Feature, best.Feature), cmp.Compare(j.Date, best.Date)) > 0 {
			best, found = j, true
		}
	}
	return best, found
}

// Tool returns the path of one of the JDK's programs.
func (j JDK) Tool(name string) string { return filepath.Join(j.Home, "bin", files.Program(name)) }

// Open reads the installation at home. Its errors complete a sentence about home.
func Open(home string) (JDK, error) {
	home, err := filepath.Abs(home)
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if err != nil {
		return JDK{}, errors.New("does not exist")
	}
	return read(os.DirFS(home), ".", home)
}

// OpenMounted is [Open] for a folder in the tree of a [files.Mount].
func OpenMounted(tree fs.FS, folder string) (JDK, error) {
	if _, err := fs.Stat(tree, folder); err != nil {
		return JDK{}, errors.New("does not exist")
	}
	return read(tree, folder, files.Mounted(folder))
}

func read(tree fs.FS, folder, home string) (JDK, error) {
	release, err := fs.ReadFile(tree, path.Join(folder, "release"))
	if err != nil {
		if _, err := fs.Stat(tree, path.Join(folder, "lib", "rt.jar")); err == nil {
			return JDK{}, fmt.Errorf("is Java 8 or older, and Tenure needs %d or later", Oldest)
		}
		return JDK{}, errors.New("is not a JDK: it has no readable release file")
	}
	j := JDK{Home: home}
	for line := range strings.Lines(string(release)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch key {
		case "JAVA_VERSION":
			j.Version = strings.Trim(value, `"`)
		case "JAVA_VERSION_DATE":
			j.Date = strings.Trim(value, `"`)
		}
	}
	j.Feature, err = strconv.Atoi(strings.TrimSuffix(j.Version, strings.TrimLeft(j.Version, "0123456789")))
	if err != nil {
		return JDK{}, errors.New("is not a JDK: its release file gives no JAVA_VERSION")
	}
	if j.Feature < Oldest {
		return JDK{}, fmt.Errorf("is Java %s, and Tenure needs %d or later", j.Version, Oldest)
	}
	if _, err := fs.Stat(tree, path.Join(folder, "lib", "modules")); err != nil {
		return JDK{}, errors.New("has no class library: lib/modules is missing")
	}
	list, _ := fs.ReadFile(tree, path.Join(folder, BundleList)) // only a bundle has one
	var bundled []string
	for line := range strings.Lines(string(list)) {
		bundled = append(bundled, filepath.Join(home, strings.TrimRight(line, "\r\n")))
	}
	j.Bundled = strings.Join(bundled, string(os.PathListSeparator))
	return j, nil
}
