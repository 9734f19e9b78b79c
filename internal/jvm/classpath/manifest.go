package classpath

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	manifestName = "META-INF/MANIFEST.MF"
	// maxManifest is above the class library's own limit of 16 MB.
	maxManifest = 64 << 20
)

// ErrNoManifest means that a sound jar has no manifest.
var ErrNoManifest = errors.New("no " + manifestName)

// Manifest holds the main attributes of a jar, keyed by their names in lower case.
type Manifest map[string]string

// Get returns an attribute, whatever the case of its name, or "".
func (m Manifest) Get(name string) string { return m[strings.ToLower(name)] }

// ReadManifest reads the main section of a jar's manifest.
func ReadManifest(jarPath string) (Manifest, error) {
	text, err := manifestText(jarPath)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", jarPath, err)
	}
	manifest, err := parseManifest(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", jarPath, err)
	}
	return manifest, nil
}

func manifestText(jarPath string) (string, error) {
	jar, err := openJar(jarPath)
	if err != nil {
		return "", err
	}
	defer jar.Close()
	i := slices.IndexFunc(jar.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, manifestName) })
	if i < 0 {
		return "", ErrNoManifest
	}
	if jar.File[i].UncompressedSize64 > maxManifest {
		return "", fmt.Errorf("the manifest is larger than %d MiB", maxManifest>>20)
	}
	entry, err := jar.File[i].Open()
	if err != nil {
		return "", err
	}
	defer entry.Close()
	text, err := io.ReadAll(entry) // the reader stops at the declared size
	return string(text), err
}

// parseManifest reads "Name: value" lines up to the first empty one. A line
// that starts with a space continues the one before.
func parseManifest(text string) (Manifest, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	main, _, _ := strings.Cut("\n"+text, "\n\n")
	manifest := Manifest{}
	for line := range strings.SplitSeq(strings.ReplaceAll(main, "\n ", ""), "\n") {
		if line == "" {
			continue
		}
		name, value, ok := strings.Cut(line, ": ")
		if !ok {
			return nil, fmt.Errorf(`the manifest's line %.80q is not "Name: value"`, line)
		}
		manifest[strings.ToLower(name)] = value
	}
	return manifest, nil
}
