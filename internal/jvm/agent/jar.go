package agent

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/tenure/tenure/internal/jvm/classpath"
)

// An Entry is the attribute of a manifest that names an agent's class, for one way of starting it.
type Entry string

// The ways.
const (
	AtLaunch Entry = "Premain-Class"        // -javaagent
	Attached Entry = "Agent-Class"          // by a tool
	InJar    Entry = "Launcher-Agent-Class" // of the jar that is being run
)

// NoLibraries is why an agent that is not written in Java is refused.
const NoLibraries = "Tenure has no JVMTI, and runs only the agents of java.lang.instrument"

// A Jar is an agent that is yet to start.
type Jar struct {
	Path     string
	Options  *string  // nil if none were given, which is not the same as ""
	BootPath []string // what it adds to the boot loader's search

	entry    Entry
	class    string
	manifest classpath.Manifest
}

// ParseJar reads the agent that "path" or "path=options" names.
func ParseJar(argument string, entry Entry) (Jar, error) {
	path, options, given := strings.Cut(argument, "=")
	jar, err := ReadJar(path, entry)
	if given {
		jar.Options = &options
	}
	return jar, err
}

// ReadJar reads an agent's manifest. Its errors begin with java's words.
func ReadJar(path string, entry Entry) (Jar, error) {
	manifest, err := classpath.ReadManifest(path)
	if err != nil {
		return Jar{}, fmt.Errorf("Error opening zip file or JAR manifest missing : %s\n%w", path, err)
	}
	jar := Jar{Path: path, entry: entry, class: strings.TrimSpace(manifest.Get(string(entry))), manifest: manifest}
	if jar.class == "" {
		return Jar{}, fmt.Errorf("Failed to find %s manifest attribute in %s", entry, path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	for location := range strings.FieldsSeq(manifest.Get("Boot-Class-Path")) { // each is the path of a URI
		location, _, _ = strings.Cut(location, "?")
		if plain, err := url.PathUnescape(location); err == nil {
			location = plain
		}
		if !filepath.IsAbs(location) {
			location = filepath.Join(filepath.Dir(resolved), location)
		}
		jar.BootPath = append(jar.BootPath, location)
	}
	return jar, err
}

func (j Jar) can(what string) bool {
	return strings.EqualFold(strings.TrimSpace(j.manifest.Get("Can-"+what)), "true")
}
