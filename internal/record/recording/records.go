// Package recording defines what -XX:Record writes, and reads it back.
// docs/recording.md describes the format.
//
// A recording is a stream of JSON lines, each a checksummed [Record]. Sizes are
// in bytes, and times in nanoseconds from the start of the run.
//
// Invariants, which [Read] checks so that its callers need not:
//
//  1. Sites, groups and holders are numbered from 0 in the order of their records, and
//     each is defined before it is used. Site 0 is the JDK's start-up.
//  2. A record never depends on a later one, so every prefix is a recording.
//  3. No record holds the value of a field or the content of a string.
package recording

import (
	"strings"
	"time"
)

// Version is that of the format. It rises when an older reader would misread
// a file; new fields and new kinds of record need no new version.
const Version = 1

// A Record is one line. Exactly one of its fields is set.
type Record struct {
	Start       *Start       `json:"start,omitempty"`
	Site        *Site        `json:"site,omitempty"`
	Group       *Group       `json:"group,omitempty"`
	Holder      *Holder      `json:"holder,omitempty"`
	Collection  *Collection  `json:"collection,omitempty"`
	CycleStep   *CycleStep   `json:"cycleStep,omitempty"`
	Look        *Look        `json:"look,omitempty"`
	Trace       *Trace       `json:"trace,omitempty"`
	OutOfMemory *OutOfMemory `json:"outOfMemory,omitempty"`
	Compiled    *Compiled    `json:"compiled,omitempty"`
	End         *End         `json:"end,omitempty"`
}

// Start describes the run.
type Start struct {
	Tenure    string   `json:"tenure"` // its version
	JDK       string   `json:"jdk"`
	Program   string   `json:"program"`           // the class, jar or source file, as it was named
	Options   []string `json:"options,omitempty"` // the -X options; properties and arguments may be secret
	Collector string   `json:"collector"`         // as in -XX:Collector
	Spaces    []string `json:"spaces"`            // the names for every []Space: eden, survivor and old, or others
	MaxHeap   uint64   `json:"maxHeap"`
	// RegionSize is 0 unless the heap has regions.
	RegionSize uint64 `json:"regionSize,omitempty"`
	// StandsInFor is the flag, such as UseZGC, of a collector that was asked for and that Tenure lacks.
	StandsInFor string `json:"standsInFor,omitempty"`
	// JavaChooses is the flag of the one that java would have run on that machine, if none was asked for and it is another.
	JavaChooses string `json:"javaChooses,omitempty"`
	// SourceFile is the absolute path of a program that was run from source.
	SourceFile string `json:"sourceFile,omitempty"`
	// Evidence is nil unless the recording was made from HotSpot's files.
	Evidence *Evidence `json:"evidence,omitempty"`
}

// A Site is a line of the program that allocates, itself or in a library.
type Site struct {
	Package string `json:"package,omitempty"`
	File    string `json:"file,omitempty"`   // Demo.java
	Line    int    `json:"line,omitempty"`   // 0 if the class has no line numbers
	Method  string `json:"method,omitempty"` // Demo.main
}

// Within reports whether a class, or a method as in [Site], lies in a scope: a
// package with those below it, or a class with its members.
func Within(pkg, name, scope string) bool {
	dotted := func(s string) string { return strings.ReplaceAll(s, "$", ".") + "." }
	return strings.HasPrefix(dotted(strings.TrimPrefix(pkg+"."+name, ".")), dotted(scope))
}

// A Group is the objects of one class that were born at one site.
type Group struct {
	Site   int    `json:"site"`
	Class  string `json:"class"`            // as in source, with the package: java.lang.String[]
	Loader bool   `json:"loader,omitempty"` // it is a class loader, other than reflection's
}

// An Amount counts objects and their bytes.
type Amount struct {
	Objects uint64 `json:"objects"`
	Bytes   uint64 `json:"bytes"`
}

// Add adds b to a.
func (a *Amount) Add(b Amount) { a.Objects, a.Bytes = a.Objects+b.Objects, a.Bytes+b.Bytes }

// Minus returns a without b, or nothing if b is more.
func (a Amount) Minus(b Amount) Amount {
	return Amount{a.Objects - min(a.Objects, b.Objects), a.Bytes - min(a.Bytes, b.Bytes)}
}

// A Tally is an amount of one group.
type Tally struct {
	Group int
	Amount
}

// Tallies are written as one flat array: group, objects, bytes, group, …
type Tallies []Tally

// Space measures one of [Start.Spaces].
type Space struct {
	Used     uint64 `json:"used"`
	Capacity uint64 `json:"capacity"`
}

// Areas measures the memory beside the heap.
type Areas struct {
	MetaspaceUsed      uint64 `json:"metaspaceUsed"`
	MetaspaceCommitted uint64 `json:"metaspaceCommitted"`
	MetaspaceThreshold uint64 `json:"metaspaceThreshold"` // committing more starts a full collection
	MetaspaceLimit     uint64 `json:"metaspaceLimit,omitempty"`
	ClassCommitted     uint64 `json:"classCommitted"` // the part that is class space
	ClassLimit         uint64 `json:"classLimit"`
	Direct             Amount `json:"direct,omitzero"` // direct buffers
	DirectLimit        uint64 `json:"directLimit,omitempty"`
}

// A Request is one object, asked for or to be moved.
type Request struct {
	Group  int    `json:"group"`
	Bytes  uint64 `json:"bytes"`
	Length int    `json:"length,omitempty"` // of an array
}

// VariantMixed is the [Collection.Variant] of one that also empties old regions.
const VariantMixed = "Mixed"

// A Collection is one numbered collection, as in the log.
type Collection struct {
	ID    int    `json:"id"`
	Kind  string `json:"kind"`  // young, full, count or cycle
	Word  string `json:"word"`  // why it ran: eden-full and its kin
	Cause string `json:"cause"` // as in the log
	// Variant tells young collections of regions apart, as in the log: Normal, Concurrent Start, Prepare Mixed or Mixed.
	Variant string        `json:"variant,omitempty"`
	At      time.Duration `json:"at"`
	Pause   time.Duration `json:"pause"` // without the time spent on recording
	// A cycle holds the program up several times, and its Pause is their sum.
	LongestStep time.Duration `json:"longestStep,omitempty"`
	Span        time.Duration `json:"span,omitempty"` // from a cycle's start to its end
	// Steps are a cycle's own records. [Read] lists them here, and adds up their times.
	Steps []*CycleStep `json:"-"`

	Site    int      `json:"site,omitempty"`   // where the thread that started it stood
	Caller  string   `json:"caller,omitempty"` // the library method that asked for it, if one did
	Request *Request `json:"request,omitempty"`
	Before  []Space  `json:"before"`
	After   []Space  `json:"after"`
	Areas   Areas    `json:"areas"` // before it

	// Figures are what the collector compared, by the names in words.go and world.Figures.
	Figures  map[string]uint64 `json:"figures,omitempty"`
	Stranded *Request          `json:"stranded,omitempty"` // the first object that fitted nowhere
	Ages     *Ages             `json:"ages,omitempty"`

	Logged *Logged `json:"-"` // in place of what follows, if it was read from a GC log

	Births
	// Census says that Young, Old and the moves count all that the collection
	// kept of what it covered. A young collection does not cover old.
	Census  bool      `json:"census,omitempty"`
	Young   []Cohort  `json:"young,omitempty"` // kept outside old
	Old     Tallies   `json:"old,omitempty"`   // kept where they were in old, or in a heap without generations
	Moves   []Move    `json:"moves,omitempty"` // into old
	Cleared []Cleared `json:"cleared,omitempty"`
	Ring    *Ring     `json:"ring,omitempty"`   // after a traced collection that counts references and never traces
	Frames  []Frame   `json:"frames,omitempty"` // the heap map; later collections have one ever more rarely
}

// Births are the objects allocated since the last record that had any.
type Births struct {
	Born    Tallies `json:"born,omitempty"`
	BornOld []Move  `json:"bornOld,omitempty"` // the part of Born that skipped eden
}

// A Cohort is the young survivors of one age.
type Cohort struct {
	Age     int     `json:"age"`
	Tallies Tallies `json:"tallies"`
}

// A Move is objects that reached old by one rule.
type Move struct {
	Word string `json:"word"`
	Age  int    `json:"age,omitempty"`
	// Limit is what the rule compared with: the tenuring threshold, the room
	// left in the survivor space or in eden, eden's capacity or PretenureSizeThreshold.
	Limit   uint64  `json:"limit,omitempty"`
	Tallies Tallies `json:"tallies"`
	// Unused is what objects with regions of their own leave of the last one.
	Unused Tallies `json:"unused,omitempty"`
}

// Cleared counts the referents of the references of one strength that a
// collection gave up, once for each reference.
type Cleared struct {
	Strength string  `json:"strength"` // soft, weak, final or phantom
	Tallies  Tallies `json:"tallies"`
}

// Ages is the age table that a young collection left.
type Ages struct {
	Bytes        []uint64 `json:"bytes"`     // from age 1 up to the last that has any
	Desired      uint64   `json:"desired"`   // the desired survivor size
	Threshold    int      `json:"threshold"` // for the next young collection
	MaxThreshold int      `json:"maxThreshold"`
}

// A Frame is a picture of the heap in one phase of a collection.
type Frame struct {
	Phase  string     `json:"phase"`          // before, marked (in traced collections), after, or end
	Spaces []SpaceMap `json:"spaces"`         // in address order; both survivor spaces are there
	Grid   *Grid      `json:"grid,omitempty"` // in place of Spaces, in a heap of regions
}

// A SpaceMap cuts a space into equal cells. Each shows the object at one
// address within it, so the map is a picture and not a count.
type SpaceMap struct {
	Name string `json:"name"`
	Old  bool   `json:"old,omitempty"` // a young collection moves nothing in it
	Space
	Runs []Run `json:"runs"`
}

// A Run is neighbouring cells that look alike: their number, the site, and
// one of the Cell states.
type Run [3]int

// The states of a cell.
const (
	CellFree = iota
	CellUsed // in a marked frame, reachable
	CellDead // only in a marked frame or the last one
)

// OutOfMemory is an OutOfMemoryError, caught or not. The first few are
// followed by a trace.
type OutOfMemory struct {
	At      time.Duration `json:"at"`
	Area    string        `json:"area"` // heap, metaspace, direct, array-size, threads or library
	Site    int           `json:"site"`
	Request *Request      `json:"request,omitempty"` // for the heap
	Bytes   uint64        `json:"bytes,omitempty"`   // asked of direct memory; 0 if that is not known
	Spaces  []Space       `json:"spaces"`
	Areas   Areas         `json:"areas"`
	// Overhead says that the collector gave up because it took nearly all the time.
	Overhead bool `json:"overhead,omitempty"`
	// Free and LargestGap are set if enough bytes were free, but not together.
	Free       uint64 `json:"free,omitempty"`
	LargestGap uint64 `json:"largestGap,omitempty"`
	// Definers are for metaspace; those with most classes come first.
	Definers []Definer `json:"definers,omitempty"`
}

// A Definer is the class loaders of one class, and how many classes they have loaded.
type Definer struct {
	Class   string `json:"class,omitempty"` // empty for the boot loader
	Loaders uint64 `json:"loaders"`
	Classes uint64 `json:"classes"`
	// Lasting says that these classes stay as long as the program: the loader is the
	// JDK's, or that of the main method. Hidden ones of such a loader are counted apart.
	Lasting bool `json:"lasting,omitempty"`
	Hidden  bool `json:"hidden,omitempty"`
}

// Compiled is the compiler's verdict on the objects of a group.
type Compiled struct {
	Group int `json:"group"`
	// Escape says how they leave the compiled code. If it is empty they do not,
	// and are scalar-replaced.
	Escape string `json:"escape,omitempty"`
}

// End closes a complete recording.
type End struct {
	At     time.Duration `json:"at"`
	Status int           `json:"status"`
}
