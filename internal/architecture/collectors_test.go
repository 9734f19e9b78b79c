package architecture

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/launch"
)

// poolNames returns those of every collector, but for a whole heap's, which is a plain word.
func poolNames(t *testing.T) (names []string) {
	for _, collector := range core.Names() {
		for _, p := range gctest.New(t, gctest.Under(collector, 4<<20)).Usage().Pools {
			if p.Role != world.WholePool {
				names = append(names, p.Name)
			}
		}
	}
	return names
}

func TestNothingOutsideACollectorKnowsItsName(t *testing.T) {
	const root, collectors = "../..", "internal/gc/collector"
	withExamples := []string{"internal/cli/tour/topics.go", "internal/launch/about.go"} // of command lines, for people
	names, pools, files, checked := core.Names(), poolNames(t), token.NewFileSet(), 0
	knows := func(text string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return text == name || strings.Contains(text, "Collector="+name) }) ||
			slices.ContainsFunc(pools, func(name string) bool { return strings.Contains(text, name) })
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(filepath.ToSlash(path), root+"/")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (name == collectors || entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		checked++
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value) // it has been parsed
				if knows(text) && !slices.Contains(withExamples, name) {
					t.Errorf("%v has %q: read the collector's Description or the pool's Role instead, or rename the collector", files.Position(node.Pos()), text)
				}
			}
		}
		return nil
	})
	if err != nil || checked < 100 {
		t.Errorf("checked %d files: %v", checked, err)
	}
}

func TestTheHelpOffersEveryCollector(t *testing.T) {
	for _, name := range core.Names() {
		if !strings.Contains(launch.Usage, " "+name) {
			t.Errorf("the help in internal/launch/about.go does not offer %s", name)
		}
	}
}
