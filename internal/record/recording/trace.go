package recording

import (
	"regexp"
	"strings"
	"time"
)

// The moments of a trace.
const (
	AtCollection  = "collection" // just before it
	AtOutOfMemory = "out-of-memory"
	AtEnd         = "end"
	InDump        = "dump" // whenever that was written
)

// A Trace is what a read-only walk from the roots found.
type Trace struct {
	Moment string `json:"moment"`
	// Collection is the number of the collection that comes next.
	Collection int           `json:"collection"`
	At         time.Duration `json:"at"`
	Spaces     []Space       `json:"spaces"`
	Areas      Areas         `json:"areas"`
	Births
	// Running says that a trace with the moment AtEnd was asked for while the program ran. It is the end only until more is recorded.
	Running bool `json:"running,omitempty"`
	// Untraced says that nothing below is known: traces were off, or there was no memory for one.
	Untraced bool `json:"untraced,omitempty"`

	Live       Tallies `json:"live,omitempty"`       // strongly reachable
	LiveOld    Tallies `json:"liveOld,omitempty"`    // the part of Live that is in old
	Soft       Tallies `json:"soft,omitempty"`       // reachable only through soft references
	Finalizing Tallies `json:"finalizing,omitempty"` // reachable only from objects that are due for finalize()
	// Unreachable is the rest of a dump's objects.
	Unreachable Tallies `json:"-"`

	Account
	// OutOfScope has, at the end, the holders that are locals whose block or method has finished.
	OutOfScope []int `json:"outOfScope,omitempty"`

	Paths     []Path      `json:"paths,omitempty"`     // to a typical object of each of the largest groups
	Retainers []Retainer  `json:"retainers,omitempty"` // in a trace without an Account; [Read] makes one of them
	Roots     []RootCount `json:"roots,omitempty"`
	Threads   []Thread    `json:"threads,omitempty"`
	Frame     *Frame      `json:"frame,omitempty"` // the heap map; not at a collection, which has its own

	StaleSlots  []StaleSlot `json:"staleSlots,omitempty"`
	PinnedKeys  []PinnedKey `json:"pinnedKeys,omitempty"`
	Backlog     *Backlog    `json:"backlog,omitempty"`
	Resurrected []Held      `json:"resurrected,omitempty"`
	Nepotism    []Nepotism  `json:"nepotism,omitempty"`
}

// A Path leads from a root to an object.
type Path struct {
	Kind  string `json:"kind"`  // of root: frame, static, constant, handle, monitor or VM
	Root  string `json:"root"`  // such as "local `kept` in Demo.main" or "static Demo.cache"
	Steps []Step `json:"steps"` // from the object in the root to the one in question; never empty
}

// Target returns the group of the object that the path leads to.
func (p Path) Target() int { return p.Steps[len(p.Steps)-1].Group }

// ViaParked ends the name of a step through a frame of a virtual thread that is not running.
const ViaParked = " (parked)"

// A Step is an object on a path, and the way on from it.
type Step struct {
	Group int `json:"group"`
	// Via is a field (next), an element ([3]), a static of a Class object
	// (static Plugin.TABLE), the object's class (<class>), or a slot of a frame in the
	// heap, which ends in [ViaParked]. The last step has none.
	Via      string `json:"via,omitempty"`
	Strength string `json:"strength,omitempty"` // of Via, unless it is strong
	// Minor says that Via is not the program's, or has been on the path before.
	Minor   bool `json:"minor,omitempty"`
	Repeats int  `json:"repeats,omitempty"` // how many more steps like it follow, as along a list
	Skipped int  `json:"skipped,omitempty"` // how many other steps are left out after those
}

// Held is some objects, and the path to one of them.
type Held struct {
	Amount
	Path Path `json:"path"`
}

// A Retainer is an object that only the roots dominate.
type Retainer struct {
	Contents []Held `json:"contents"` // the largest groups among what it retains
}

// RootCount counts the roots of one kind that hold an object.
type RootCount struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
}

// A Thread is a Java thread's stack.
type Thread struct {
	Name    string       `json:"name"`
	Frames  []StackFrame `json:"frames,omitempty"`  // innermost first
	Omitted int          `json:"omitted,omitempty"` // outer frames that are not listed
	Failed  bool         `json:"failed,omitempty"`  // a dump was written for its OutOfMemoryError
}

// A StackFrame is a method in progress.
type StackFrame struct {
	Method string `json:"method"` // Demo.main
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	PC     int    `json:"pc"` // the bytecode index
	Native bool   `json:"native,omitempty"`
	Own    bool   `json:"own,omitempty"`   // part of the program
	Slots  []Slot `json:"slots,omitempty"` // those that hold an object
}

// A Slot is a local variable or an operand that holds an object.
type Slot struct {
	Index int    `json:"index"`
	Name  string `json:"name,omitempty"`
	Group int    `json:"group"`
	Stale bool   `json:"stale,omitempty"` // out of scope, or the compiler's, and never read again
}

// A StaleSlot is a stale slot and what only it holds.
type StaleSlot struct {
	Method   string `json:"method"`
	Index    int    `json:"index"`
	Name     string `json:"name,omitempty"` // of the variable that it was
	Stored   int    `json:"stored"`         // the site that stored it
	Standing int    `json:"standing"`       // the site at which the frame stands
	Group    int    `json:"group"`          // of the object in it
	Retained Amount `json:"retained"`
	Largest  Held   `json:"largest"` // the largest group among what it holds
}

// A PinnedKey is the entries of weak maps whose values, all of one group, are
// all that holds their keys.
type PinnedKey struct {
	Map      string `json:"map"` // WeakHashMap or ThreadLocal
	Entries  uint64 `json:"entries"`
	Retained Amount `json:"retained"`
	ToValue  Path   `json:"toValue"`
	ToKey    []Step `json:"toKey"` // from the value on; never empty
}

// Backlog is the objects that a collection has already queued for finalize().
type Backlog struct {
	Waiting  Tallies `json:"waiting"`
	Retained Amount  `json:"retained"`
}

// Nepotism is the young objects that only one field of dead old objects reaches.
type Nepotism struct {
	Group   int    `json:"group"` // of the dead objects
	Field   string `json:"field"`
	Holders uint64 `json:"holders"`
	Kept    Amount `json:"kept"`
}

// A Ring is one cycle of unreachable objects that reference counting has kept.
type Ring struct {
	Leaked   Amount   `json:"leaked"` // all of the program's that is unreachable and not freed
	Length   int      `json:"length"`
	OwnClass bool     `json:"ownClass,omitempty"` // the first object's class is the program's
	Steps    []Step   `json:"steps"`              // the first few; the last of all leads to the first
	Counts   []uint64 `json:"counts"`             // the reference count at each step
}

// ViaClass is the step from an object to its class, which it keeps loaded.
const ViaClass = "<class>"

// ShortName drops a class's package, and all but the nearest class around it.
func ShortName(class string) string {
	name := class[strings.LastIndexByte(class, '.')+1:]
	if parts := strings.Split(name, "$"); len(parts) > 2 && !strings.Contains(name, "$$") {
		return strings.Join(parts[len(parts)-2:], "$")
	}
	return name
}

var jdkPackage = regexp.MustCompile(`^(javax?|jdk|sun|com\.sun)\.`)

// IsJDKs reports whether a class, named as in source, is in a package of the JDK's.
func IsJDKs(class string) bool { return jdkPackage.MatchString(class) }
