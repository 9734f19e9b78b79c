package report

import (
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
)

// A Tuning is what came of a search for better flags.
type Tuning struct {
	lang.Printer
	Verdict string
	Table   [][]string // the figures before and after, under a row of headings
	Reasons []string   // why each change helps
	Remarks []string
	Flags   []string // all the VM's options: the better ones, or those that were given
}

// Resizing returns the command, without java's arguments, that finds a size for a note's [Note.Resize].
func (r *Report) Resizing(option string) string {
	d, _ := core.Describe(r.Run.Collector)
	switch tunable := r.Run.Collector == "" || Tunable(d); {
	case tunable && option == "-Xmx":
		return "tenure tune --goal memory --max-heap SIZE"
	case tunable && (option == "-Xmn" || option == "-XX:G1HeapRegionSize="):
		return "tenure tune"
	}
	return "tenure compare --with '' --with " + option + "SIZE"
}

// Tunable reports whether a collector has generations to size, and java has it too.
func Tunable(d world.Description) bool { return d.Flag != "" && d.Generational }
