package natives

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

// leftOut returns the patterns of left_out.txt, and on Windows of left_out_windows.txt too.
func leftOut(t *testing.T) (patterns []string) {
	names := []string{"testdata/left_out.txt"}
	if runtime.GOOS == "windows" {
		names = append(names, "testdata/left_out_windows.txt")
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, "#")
			patterns = append(patterns, strings.Fields(line)...)
		}
	}
	return patterns
}

func TestNativesOfTheJDK(t *testing.T) {
	registry, patterns := Registry(), leftOut(t)
	var mistyped, unbound []string
	for name, data := range classtest.Library(t, `java\.base|java\.instrument|jdk\.attach|java\.management|jdk\.management|jdk\.management\.agent|jdk\.net|java\.rmi|java\.prefs|java\.naming`) {
		f, err := classfile.Parse(data, classfile.Options{Trusted: true})
		if err != nil {
			t.Fatal(err)
		}
		for i := range f.Methods {
			m := &f.Methods[i]
			excused := func(pattern string) bool { return pattern == name+".*" || pattern == name+"."+m.Name }
			if bound := registry.Find(name, m); bound != nil {
				if err := bound.Check(m); err != nil {
					mistyped = append(mistyped, name+"."+err.Error())
				}
			} else if m.Flags.Has(classfile.Native) && !slices.ContainsFunc(patterns, excused) {
				unbound = append(unbound, name+"."+m.Name+m.Descriptor)
			}
		}
	}
	for title, list := range map[string][]string{"types match the descriptors": mistyped, "each is bound or left out by name": unbound} {
		t.Run(title, func(t *testing.T) {
			if slices.Sort(list); len(list) > 0 {
				t.Errorf("not so for:\n%s", strings.Join(list, "\n"))
			}
		})
	}
}
