package bundle

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/classpath"
	"github.com/tenure/tenure/internal/launch/jdk"
)

// jdkPackage matches a package that may be the JDK's, as a class's names and descriptors
// have it. To find one too many only makes a bundle larger. Unlike jdeps, this needs
// none of a library's optional dependencies, and sees into the jars within a jar.
var jdkPackage = regexp.MustCompile(`(?:javax?|jdk|sun|com/sun|org/(?:w3c|xml|ietf)|netscape)(?:/[a-z0-9_]+)+/`)

// providers are the modules that nothing names, and that a package's users count on.
var providers = map[string]string{
	"java/net": "jdk.crypto.ec", "java/net/http": "jdk.crypto.ec", "javax/net/ssl": "jdk.crypto.ec", "java/security": "jdk.crypto.ec",
	"java/nio/file": "jdk.zipfs",
}

const (
	largestEntry = 1 << 30
	deepestJar   = 2
)

func modulesNamed(library jdk.JDK, sources []source) ([]string, error) {
	packages := map[string]bool{}
	for _, s := range sources {
		if err := scanSource(s.from, packages); err != nil {
			return nil, fmt.Errorf("%s: %w", s.from, err)
		}
	}
	image, err := classpath.OpenImage(filepath.Join(library.Home, "lib", "modules"))
	if err != nil {
		return nil, err
	}
	defer image.Close()
	modules := map[string]bool{}
	for name := range packages {
		if module, found := image.ModuleOf(name); found {
			modules[module] = true
		}
		if _, found, _ := image.Find(providers[name], "module-info.class"); found { // a damaged image fails in jlink
			modules[providers[name]] = true
		}
	}
	return slices.Collect(maps.Keys(modules)), nil
}

func scanSource(from string, packages map[string]bool) error {
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			return scan(name, func() (io.ReadCloser, error) { return os.Open(filepath.Join(from, name)) }, 1, packages)
		})
	}
	return scan(".jar", func() (io.ReadCloser, error) { return os.Open(from) }, 0, packages)
}

// scan adds the packages that a class or a jar names.
func scan(name string, open func() (io.ReadCloser, error), depth int, packages map[string]bool) error {
	kind := path.Ext(name)
	if kind != ".class" && (kind != ".jar" || depth > deepestJar) {
		return nil
	}
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestEntry+1))
	switch {
	case err != nil:
		return err
	case len(data) > largestEntry:
		return fmt.Errorf("%s is larger than %d MiB", name, largestEntry>>20)
	case kind == ".class":
		for _, match := range jdkPackage.FindAll(data, -1) {
			packages[strings.TrimSuffix(string(match), "/")] = true
		}
		return nil
	}
	jar, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if jar == nil {
		if depth > 0 { // a resource that only has such a name
			return nil
		}
		return err
	}
	for _, entry := range jar.File {
		if err := scan(entry.Name, entry.Open, depth+1, packages); err != nil {
			return err
		}
	}
	return nil
}
