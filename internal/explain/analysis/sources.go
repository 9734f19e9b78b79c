package analysis

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
)

// The source text in a report is bounded, for each file and in all.
const (
	maxSourceFile = 1 << 20
	maxSources    = 2 << 20
)

// findSources reads the files of the program's sites, those that allocate most first.
func (a *analysis) findSources(folders []string) {
	folders = append(slices.Clip(folders), ".", "src", "src/main/java", "src/test/java")
	born, sites := map[string]uint64{}, map[string]report.Site{}
	for _, s := range a.Sites {
		path := filepath.Join(strings.ReplaceAll(s.Package, ".", "/"), s.File)
		// A recording may come from anyone, so it can only name source files, within the folders.
		if s.Own && filepath.IsLocal(path) && filepath.IsLocal(s.File) && slices.Contains([]string{".java", ".kt", ".scala", ".groovy"}, filepath.Ext(path)) {
			born[path] += s.Born.Bytes
			sites[path] = s
		}
	}
	room := maxSources
	for _, path := range ranked(born, itself) {
		s := sites[path]
		var places []string
		if filepath.Base(a.Run.SourceFile) == s.File {
			places = append(places, a.Run.SourceFile)
		}
		for _, folder := range folders {
			places = append(places, filepath.Join(folder, path), filepath.Join(folder, s.File))
		}
		if text, found := readFirst(places, min(room, maxSourceFile)); found {
			room -= len(text)
			text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
			a.Sources = append(a.Sources, report.Source{Package: s.Package, File: s.File, Lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")})
		}
	}
}

func readFirst(paths []string, limit int) (string, bool) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= int64(limit) {
			if text, err := os.ReadFile(path); err == nil {
				return string(text), true
			}
		}
	}
	return "", false
}
