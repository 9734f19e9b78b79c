package recording

import (
	"cmp"
	"slices"
)

// The kinds of file that a recording is made from, besides Tenure's own.
const (
	GCLog    = "gc-log"
	HeapDump = "heap-dump"
)

// A Fact is a part of a recording that other files may lack. The fields of a
// missing fact are zero, and that zero is no figure: it must not be shown.
type Fact string

// The facts.
const (
	// Allocation is where objects were born, and how many of each group were born,
	// promoted and freed. Without it, site 0 stands for every line and is nobody's.
	Allocation Fact = "allocation"
	// Collections is those that ran, the heap's spaces and limit, and the clock.
	Collections Fact = "collections"
	// Objects is a trace of the heap: what is alive, and what holds it.
	Objects Fact = "objects"
	// History is how the holders changed over time.
	History Fact = "history"
	// Ending is whether and how the program ended.
	Ending Fact = "ending"
)

// Evidence says what a recording that was made from HotSpot's files can tell. It is
// nil in Tenure's own, which has every fact, and its methods allow for that.
type Evidence struct {
	Files []File `json:"files"`
	// Has and Shows list what is known, so that a new fact or word is unknown until a reader claims it.
	Has   []Fact   `json:"has"`
	Shows []string `json:"shows"` // the words that would be found if they applied
	// Hints say, of some words that are not shown, how to get a file that shows them.
	Hints map[string]string `json:"hints,omitempty"`
	// Damage says why only a part could be read. No gate passes such a recording.
	Damage string `json:"damage,omitempty"`
	// Unmatched has the names of --own in which no class of a dump lies.
	Unmatched []string `json:"-"`
	// Remarks are sentences for the summary: what was assumed, or not understood.
	Remarks []string `json:"remarks,omitempty"`
}

// A File is one that was read.
type File struct {
	Kind string `json:"kind"`
	Name string `json:"name"` // without its folder
}

// Knows reports whether the recording has a fact.
func (e *Evidence) Knows(f Fact) bool { return e == nil || slices.Contains(e.Has, f) }

// From reports whether a file of some kind was read.
func (e *Evidence) From(kind string) bool {
	return e != nil && slices.ContainsFunc(e.Files, func(f File) bool { return f.Kind == kind })
}

// Blind returns why a word would not be found even if it applied, or "" if it would.
func (e *Evidence) Blind(word string) string {
	if e == nil || slices.Contains(e.Shows, word) {
		return ""
	}
	return cmp.Or(e.Hints[word], e.Noun()+" cannot show that; record a run with -XX:Record=FILE")
}

// Noun names what was read, as the subject of a sentence.
func (e *Evidence) Noun() string {
	switch log, dump := e.From(GCLog), e.From(HeapDump); {
	case log && dump:
		return "a GC log with a heap dump"
	case log:
		return "a GC log"
	case dump:
		return "a heap dump"
	}
	return "a recording"
}
