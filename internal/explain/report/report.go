// Package report is the explanation of one run, as data. The analysis makes it,
// --json writes it as it is, and the text, the profile and the page only show it.
//
// Sizes are in bytes and times in nanoseconds. A "site" is an index into
// [Report.Sites], a "group" one into [Report.Groups], and a "collection" the
// number in GC(n). Every string may come from the program, and is only text.
//
// Invariants:
//
//  1. For every group, Born = Dead + Live + Lingering, if Born is known: see [recording.Evidence].
//  2. A pause takes under 500 bytes of JSON. Maps and snapshots grow with the
//     logarithm of their number, so 10,000 collections stay under 10 MB.
package report

import (
	"time"

	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/record/recording"
)

// Version is that of the JSON. It rises when a field changes its meaning or goes.
const Version = 2

// A Report explains one run.
type Report struct {
	lang.Printer `json:"-"` // the language of its words

	Version int             `json:"version"`
	Run     recording.Start `json:"run"`
	Summary Summary         `json:"summary"`
	Log     *Log            `json:"log,omitempty"` // nil unless a GC log was read
	// Notes are what there is to say, most important first: findings, then
	// the reasons for collections and for objects in old.
	Notes       []Note       `json:"notes"`
	Holders     []Holder     `json:"holders"`        // of the program's objects: those that grow, then the largest
	Tree        []Branch     `json:"tree,omitempty"` // of a heap dump, the largest first
	Sites       []Site       `json:"sites"`          // 0 is the JDK's start-up
	Groups      []Group      `json:"groups"`
	Collections []Collection `json:"collections"`
	Maps        []Map        `json:"maps"`      // of the first 32 collections, then of 8 in each doubling
	Snapshots   []Snapshot   `json:"snapshots"` // in order; a complete run's last one is at the end
	Sources     []Source     `json:"sources,omitempty"`
}

// Summary totals a run.
type Summary struct {
	// Complete is false if the recording stops before the program's end. Without a
	// snapshot at the end, Live figures are all that no collection has freed, garbage included.
	Complete   bool           `json:"complete"`
	Running    bool           `json:"running,omitempty"` // the end is a trace of a program that went on
	Answered   bool           `json:"-"`                 // and that still runs
	Status     int            `json:"status"`
	Elapsed    time.Duration  `json:"elapsed"`
	Paused     time.Duration  `json:"paused"`
	WorstPause time.Duration  `json:"worstPause"`
	Kinds      map[string]int `json:"kinds"` // how many collections there were of each
	PeakUsed   uint64         `json:"peakUsed"`
	All        Figures        `json:"all"`
	Own        Figures        `json:"own"` // of the program's sites
	// Held is the bytes that are the program's at the end: all that its statics, fields
	// and locals keep, whoever made it, what it made that others keep, and their direct memory.
	Held uint64 `json:"held"`
}

// Figures account for some objects.
type Figures struct {
	Born     recording.Amount `json:"born"`
	Promoted recording.Amount `json:"promoted,omitzero"` // reached old, by any rule
	Dead     recording.Amount `json:"dead,omitzero"`     // freed, or unreachable at the end
	Live     recording.Amount `json:"live,omitzero"`     // strongly reachable at the end
	// Lingering objects are held at the end only by soft references or for finalize().
	Lingering recording.Amount `json:"lingering,omitzero"`
}

// Add adds g to f.
func (f *Figures) Add(g Figures) {
	f.Born.Add(g.Born)
	f.Promoted.Add(g.Promoted)
	f.Dead.Add(g.Dead)
	f.Live.Add(g.Live)
	f.Lingering.Add(g.Lingering)
}

// A Site is a line of the program, with the figures of all its groups.
type Site struct {
	Name string `json:"name"` // Demo.java:12, or "JDK start-up"
	recording.Site
	Own bool `json:"own"`
	Figures
}

// A Group is the objects of one class that were born at one site.
type Group struct {
	recording.Group
	Name string `json:"name"` // the class without its package
	Figures
	Rules map[string]recording.Amount `json:"rules,omitempty"` // Promoted, by word
}

// The kinds of note.
const (
	KindFinding    = "finding"
	KindCollection = "collection" // why some collections ran
	KindPromotion  = "promotion"  // why some objects are in old
	KindCompiler   = "compiler"
)

// The findings. Package recording has the other words.
const (
	OutOfMemory        = "out-of-memory"
	Nepotism           = "nepotism"
	StaleLocal         = "stale-local"
	WeakKeyPinned      = "weak-key-pinned"
	LoaderLeak         = "loader-leak"
	FinalizerBacklog   = "finalizer-backlog"
	Resurrected        = "resurrected"
	SoftChurn          = "soft-churn"
	Growing            = "growing"
	PrematurePromotion = "premature-promotion"
	Fragmentation      = "fragmentation"
	CycleLeak          = "cycle-leak"
	Thrashing          = "thrashing"
	NativeMemory       = "native-memory"
	Duplicates         = "duplicates"
	Oversized          = "oversized"
	HumongousWaste     = "humongous-waste"
)

// AdaptiveSize is the word for collections after which a policy resized the spaces.
const AdaptiveSize = "adaptive-size"

// ScalarReplaced is the word for a site whose objects the compiler removed.
const ScalarReplaced = "scalar-replaced"

// A Note is one paragraph: a word, and where and why it applies.
type Note struct {
	Kind string `json:"kind"`
	Word string `json:"word"`
	Own  bool   `json:"own"` // it is about the program's objects or lines

	// Grows says that a holder leaks for this reason, and so has no note of [Growing].
	Grows bool `json:"grows,omitempty"`

	Headline string   `json:"headline"`          // a sentence that follows the word
	Details  []string `json:"details,omitempty"` // more sentences, the paths among them
	Cure     string   `json:"cure,omitempty"`
	Try      string   `json:"try,omitempty"` // options for tenure compare --with
	// Resize is an option, such as -Xmx, that would change the outcome, but whose size does not follow from the figures.
	Resize string `json:"resize,omitempty"`

	// Example is the index of the collection that a KindCollection note describes.
	Example     *int              `json:"example,omitempty"`
	Collections []Range           `json:"collections,omitempty"`
	Sites       []int             `json:"sites,omitempty"`   // the main one first
	Holders     []string          `json:"holders,omitempty"` // their names, the main one first
	Paths       []recording.Path  `json:"paths,omitempty"`
	Figures     map[string]uint64 `json:"figures,omitempty"`
}

// A Range is the collections from one number to another, both included.
type Range [2]int

// A Collection is one numbered collection. Its slices follow Run.Spaces.
type Collection struct {
	ID        int             `json:"id"`
	Kind      string          `json:"kind"`
	Word      string          `json:"word"`
	Site      int             `json:"site,omitempty"`
	At        time.Duration   `json:"at"`
	Pause     time.Duration   `json:"pause"`
	Before    []uint64        `json:"before"`
	After     []uint64        `json:"after"`
	Capacity  []uint64        `json:"capacity"` // after it
	Promoted  uint64          `json:"promoted,omitempty"`
	Ages      *recording.Ages `json:"ages,omitempty"`
	Metaspace uint64          `json:"metaspace"` // used
	Direct    uint64          `json:"direct,omitempty"`

	// Unsplit says that a log gives only the totals here, which the spaces share as a picture.
	Unsplit bool `json:"unsplit,omitempty"`

	// A cycle lasts for Span, and its Pause is the sum of several.
	Span        time.Duration `json:"span,omitempty"`
	LongestStep time.Duration `json:"longestStep,omitempty"`

	// In a heap of regions, young collections have a Variant, as in the log. Others
	// go on during a cycle, so its spaces are those of its start, and it has Steps.
	Variant string `json:"variant,omitempty"`
	Steps   []Step `json:"steps,omitempty"`
}

// A Step is a pause of a cycle, or its end: recording.StepRemark and its kin.
type Step struct {
	Name     string        `json:"name"`
	At       time.Duration `json:"at"`
	Pause    time.Duration `json:"pause,omitempty"`
	Before   []uint64      `json:"before,omitempty"`
	After    []uint64      `json:"after,omitempty"`
	Capacity uint64        `json:"capacity,omitempty"` // of the heap, after it
}

// A Map is the heap in each phase of one collection.
type Map struct {
	Collection int               `json:"collection"`
	Frames     []recording.Frame `json:"frames"` // a cycle with steps has one named after each
	// Reason says why a collection of regions ran, with its figures.
	Reason string `json:"reason,omitempty"`
}

// A Snapshot is the whole VM at a traced moment.
type Snapshot struct {
	Moment     string                `json:"moment"`     // recording.AtCollection and its kin
	Collection int                   `json:"collection"` // the one that comes next
	At         time.Duration         `json:"at"`
	Spaces     []recording.Space     `json:"spaces"`
	Areas      recording.Areas       `json:"areas"`
	Live       recording.Amount      `json:"live"`
	Largest    []recording.Held      `json:"largest,omitempty"` // the program's largest live groups
	Held       []recording.Held      `json:"held,omitempty"`    // the largest group of each of its larger holders
	Roots      []recording.RootCount `json:"roots,omitempty"`
	Threads    []recording.Thread    `json:"threads,omitempty"`
	Frame      *recording.Frame      `json:"frame,omitempty"` // not at a collection: see Maps
}

// A Source is a file of the program that was found. It belongs to the sites
// with the same Package and File.
type Source struct {
	Package string   `json:"package,omitempty"`
	File    string   `json:"file"`
	Lines   []string `json:"lines"`
}

// End returns the snapshot at the end of the program, or that of a heap dump, or nil.
func (r *Report) End() *Snapshot {
	if n := len(r.Snapshots); n > 0 && r.Snapshots[n-1].Moment == recording.AtEnd {
		return &r.Snapshots[n-1]
	}
	return r.Dump()
}

// AtEnd names the moment of [Report.End], which for a program that goes on is a trace that was asked for.
func (r *Report) AtEnd() string {
	if r.Summary.Running {
		return r.Text("at the latest trace")
	}
	return r.Text("at the end")
}

// Signal names the signal on which the JDK shut the program down, or is "".
func (s Summary) Signal() string {
	return map[int]string{129: "SIGHUP", 130: "SIGINT", 143: "SIGTERM"}[s.Status]
}
