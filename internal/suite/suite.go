// Package suite runs the Java cases of testdata on a JVM, for the tests and the
// benchmarks. A case is a source file, whose comment lines direct it (see
// testdata/README.md), and the output that HotSpot printed for it.
package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/launch/jdk"
)

// A Case is one Java program and what a run of it must do.
type Case struct {
	Name        string // such as gc/Pretenure
	source      string
	library     string // the source of its JNI library, if it has one
	output      string
	flags, args []string
	tags, jdks  []string
	jars        []string // their paths
	exit        int
	isAgent     bool
	stderr      []*regexp.Regexp
	tenure      []string // options that only Tenure takes
	says, never [][]string
	log, noLog  []*regexp.Regexp
}

// Tagged reports whether the case has a tag.
func (c *Case) Tagged(tag string) bool { return slices.Contains(c.tags, tag) }

// HeapMegabytes returns the case's -Xmx, or 0 if it gives none in megabytes.
func (c *Case) HeapMegabytes() (size int) {
	for _, flag := range c.flags {
		_, _ = fmt.Sscanf(flag, "-Xmx%dm", &size) // other flags do not match
	}
	return size
}

// InHeap returns the case with a heap of a fixed size, and young at its default share.
func (c *Case) InHeap(megabytes int) *Case {
	sized := *c
	sized.flags = slices.DeleteFunc(slices.Clone(c.flags), func(flag string) bool { return strings.HasPrefix(flag, "-Xm") })
	sized.flags = append(sized.flags, fmt.Sprintf("-Xms%dm", megabytes), fmt.Sprintf("-Xmx%dm", megabytes))
	return &sized
}

// RunsOn reports whether the case is meant for a JDK.
func (c *Case) RunsOn(j jdk.JDK) bool {
	return c.jdks == nil || slices.Contains(c.jdks, strconv.Itoa(j.Feature))
}

// Load reads the cases under root whose names match the patterns, such as gc/*.
func Load(root string, patterns ...string) ([]*Case, error) {
	var cases []*Case
	for _, pattern := range patterns {
		sources, _ := filepath.Glob(filepath.Join(root, pattern+".java")) // a bad pattern matches nothing
		if len(sources) == 0 {
			return nil, fmt.Errorf("no case in %s matches %s", root, pattern)
		}
		for _, source := range sources {
			c, err := load(source)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", source, err)
			}
			cases = append(cases, c)
		}
	}
	return cases, nil
}

func load(source string) (*Case, error) {
	stem := strings.TrimSuffix(source, ".java")
	text, err := os.ReadFile(source)
	if err != nil {
		return nil, err
	}
	output, err := os.ReadFile(stem + ".out")
	if err != nil {
		return nil, err
	}
	c := &Case{Name: filepath.Base(filepath.Dir(stem)) + "/" + filepath.Base(stem), source: source, output: string(output)}
	if _, err := os.Stat(stem + ".c"); err == nil {
		c.library = stem + ".c"
	}
	for line := range strings.Lines(string(text)) {
		if directive, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "// @"); ok {
			key, value, _ := strings.Cut(directive, " ")
			if err := c.direct(key, value); err != nil {
				return nil, fmt.Errorf("@%s: %w", key, err)
			}
		}
	}
	return c, c.placeSites(string(text))
}

var word = regexp.MustCompile(`"[^"]*"|\S+`)

func words(line string) (list []string) {
	for _, w := range word.FindAllString(line, -1) {
		list = append(list, strings.Trim(w, `"`))
	}
	return list
}

func (c *Case) direct(key, value string) (err error) {
	if list := map[string]*[]string{"flags": &c.flags, "args": &c.args, "tags": &c.tags, "jdk": &c.jdks, "tenure": &c.tenure}[key]; list != nil {
		*list = append(*list, words(value)...)
		return nil
	}
	if claims := map[string]*[][]string{"says": &c.says, "never": &c.never}[key]; claims != nil {
		*claims = append(*claims, words(value))
		return nil
	}
	if list := map[string]*[]*regexp.Regexp{"stderr": &c.stderr, "log": &c.log, "no-log": &c.noLog}[key]; list != nil {
		pattern, err := regexp.Compile("(?m)" + value)
		*list = append(*list, pattern)
		return err
	}
	if key == "jar" {
		for _, entry := range words(value) {
			_, name, _ := strings.Cut(entry, ":") // after its Debian package, which scripts/need installs
			if strings.HasSuffix(name, ".jar") {  // a native library is found on java.library.path
				c.jars = append(c.jars, filepath.Join("/usr/share/java", name))
			}
		}
		return nil
	}
	if key == "maven" {
		folder, err := filepath.Abs(filepath.Join(filepath.Dir(c.source), "../../.cache/artifacts"))
		for _, entry := range words(value) {
			_, name, _ := strings.Cut(entry, ":") // after its group
			c.jars = append(c.jars, filepath.Join(folder, strings.ReplaceAll(name, ":", "-")+".jar"))
		}
		return err
	}
	if key == "agent" {
		c.isAgent = true
		return nil
	}
	if key != "exit" {
		return errors.New("unknown directive")
	}
	c.exit, err = strconv.Atoi(value)
	return err
}

// Compile compiles the cases into the folder classes, in one run of javac, and their C too.
func Compile(j jdk.JDK, cases []*Case, classes string) error {
	javac := exec.Command(j.Tool("javac"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC",
		"-g", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-d", classes)
	javac.Env = Environment(j)
	path := []string{classes}
	for _, c := range cases {
		javac.Args, path = append(javac.Args, c.source), append(path, c.jars...)
		if c.isAgent {
			if err := c.writeAgentJar(classes); err != nil {
				return err
			}
		}
		if c.library != "" {
			if output, err := j.BuildLibrary(context.Background(), c.library, classes).CombinedOutput(); err != nil {
				return fmt.Errorf("%s: %w\n%s", c.library, err, output)
			}
		}
	}
	javac.Args = append(javac.Args, "-cp", strings.Join(path, string(os.PathListSeparator)))
	if output, err := javac.CombinedOutput(); err != nil {
		return fmt.Errorf("javac: %w\n%s", err, output)
	}
	return nil
}

// Environment is this process's, with a fixed JDK, locale and time zone, and without options for Java.
func Environment(j jdk.JDK) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "CLASSPATH" || strings.Contains(name, "JAVA") && strings.HasSuffix(name, "_OPTIONS")
	})
	return append(env, "JAVA_HOME="+j.Home, "LC_ALL=C.UTF-8", "TZ=UTC")
}
