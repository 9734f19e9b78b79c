// Package classtest supplies class files to tests: the JDK's own, those that
// javac makes of a source text, and those that no compiler would make.
package classtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classpath"
)

// Home is the JDK that JAVA_HOME names, or that of the java on the PATH.
func Home(t testing.TB) string {
	t.Helper()
	if home := os.Getenv("JAVA_HOME"); home != "" {
		return home
	}
	java, err := exec.LookPath("java")
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	if err != nil {
		t.Fatalf("this test needs a JDK: %v", err)
	}
	return filepath.Dir(filepath.Dir(java))
}

// Tool runs one of the JDK's tools and returns its output.
func Tool(t testing.TB, name string, args ...string) string {
	t.Helper()
	var errors strings.Builder
	cmd := exec.CommandContext(t.Context(), filepath.Join(Home(t), "bin", name), args...)
	cmd.Stderr = &errors
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", name, err, out, &errors)
	}
	return string(out)
}

// Compile compiles a source file into a new folder, which it returns.
func Compile(t testing.TB, source string, flags ...string) string {
	t.Helper()
	dir := t.TempDir()
	Tool(t, "javac", append([]string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", dir, source}, flags...)...)
	return dir
}

// Read reads a class from a folder.
func Read(t testing.TB, dir, class string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, class+".class"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Image opens the JDK's image until the test ends.
func Image(t testing.TB) *classpath.Image {
	t.Helper()
	image, err := classpath.OpenImage(filepath.Join(Home(t), "lib", "modules"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := image.Close(); err != nil {
			t.Error(err)
		}
	})
	return image
}

// Library returns the class files of the JDK's modules whose names match a
// regular expression, by class name.
func Library(t testing.TB, modules string) map[string][]byte {
	t.Helper()
	image, classes, module := Image(t), map[string][]byte{}, ""
	list := Tool(t, "jimage", "list", "--include", "regex:/("+modules+")/.*class", filepath.Join(Home(t), "lib", "modules"))
	for line := range strings.Lines(list) {
		line = strings.TrimSpace(line)
		if name, ok := strings.CutPrefix(line, "Module: "); ok {
			module = name
		} else if name, ok := strings.CutSuffix(line, ".class"); ok && name != "module-info" {
			data, found, err := image.Find(module, line)
			if !found {
				t.Fatalf("%s/%s is listed but not found: %v", module, line, err)
			}
			classes[name] = data
		}
	}
	if len(classes) == 0 {
		t.Fatalf("no classes in the modules %s", modules)
	}
	return classes
}
