// Package architecture holds the code to the table of packages in docs/architecture.md.
package architecture

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tenure/tenure"

// short names a package as the table does.
func short(path string) (name string, ours bool) {
	if path == module {
		return "tenure", true
	}
	name, ours = strings.CutPrefix(path, module+"/")
	return strings.TrimPrefix(name, "internal/"), ours
}

// imports lists what each package imports on any system, outside its tests.
func imports(t *testing.T) map[string][]string {
	packages := map[string][]string{}
	for _, system := range []string{"linux", "windows", "darwin"} {
		list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/...")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system), os.Stderr
		output, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(output)) {
			paths := strings.Fields(line)
			name, _ := short(paths[0])
			packages[name] = append(packages[name], paths[1:]...)
		}
	}
	return packages
}

// A table is the names in the first column, in reading order.
type table []string

func readTable(t *testing.T) (names table) {
	doc, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(doc), "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n#")
	for _, cell := range regexp.MustCompile("(?m)^\\| (`[^|]*)").FindAllStringSubmatch(section, -1) {
		for _, name := range regexp.MustCompile("`([^`]*)`").FindAllStringSubmatch(cell[1], -1) {
			names = append(names, name[1])
		}
	}
	return names
}

// rank returns the place of a package's own entry, or else of the folder/* that holds it, or -1.
func (names table) rank(name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(entry string) bool {
		folder, covers := strings.CutSuffix(entry, "/*")
		return covers && within(name, folder)
	})
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

func area(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

func TestImportsPointDownTheTable(t *testing.T) {
	names, used, between := readTable(t), map[int]bool{}, map[[2]string]string{}
	for from, paths := range imports(t) {
		if used[names.rank(from)] = true; names.rank(from) < 0 {
			t.Errorf("the table omits %s", from)
		}
		for _, path := range paths {
			if to, ours := short(path); ours {
				between[[2]string{area(from), area(to)}] = from + " imports " + to
				if names.rank(to) < names.rank(from) {
					t.Errorf("%s imports %s, which is above it", from, to)
				}
			}
		}
	}
	for i, name := range names {
		if !used[i] {
			t.Errorf("the table lists %s, which is not a package", name)
		}
	}
	for areas, one := range between {
		if other := between[[2]string{areas[1], areas[0]}]; other != "" && areas[0] < areas[1] {
			t.Errorf("two areas import each other: %s, and %s", one, other)
		}
	}
}

func TestSeamsHold(t *testing.T) {
	packages := imports(t)
	for _, seam := range []struct{ behind, users string }{
		{"syscall golang.org/x/sys/unix golang.org/x/sys/windows", "platform/* jvm/natives/linux/* jvm/natives/windows/*"},
		{"jvm/natives/linux", "jvm/natives jvm/natives/linux/*"},
		{"jvm/natives/windows", "jvm/natives jvm/natives/windows/*"},
		{"jvm/natives", "jvm jvm/jni jvm/natives/*"},
		{"platform/cabi", "jvm/jni"},
		{"jvm/jni", "jni launch"},
		{"jvm/jit/backend", "jvm/jit jvm/jit/backend/*"},
		{"gc/collector", "gc/core gc/collector/*"},
	} {
		crossed := false
		for from, paths := range packages {
			for _, path := range paths {
				to, _ := short(path)
				if !slices.ContainsFunc(strings.Fields(seam.behind), func(folder string) bool { return within(to, folder) }) {
					continue
				}
				if crossed = true; table(strings.Fields(seam.users)).rank(from) < 0 {
					t.Errorf("%s imports %s, which only these may: %s", from, to, seam.users)
				}
			}
		}
		if !crossed {
			t.Errorf("nothing imports %s", seam.behind)
		}
	}
}
