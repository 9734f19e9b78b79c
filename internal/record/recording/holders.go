package recording

import "time"

// The kinds of holder.
const (
	ByStatic = "static"
	ByField  = "field"
	ByLocal  = "local"
	ByThread = "thread" // its Thread object, and its frames in libraries
	ByVM     = "vm"
	// These two are the references that one call of native code has made.
	ByJNILocal  = "jni-local"
	ByJNIGlobal = "jni-global"
	// ByGo is the objects that one line of a Go program has got from its VM.
	ByGo = "go"
	// These two keep objects that are not strongly reachable.
	BySoftReference = "soft"
	ByFinalization  = "finalization"
)

// A Holder is something that keeps objects alive: a root, or a field of the program's.
type Holder struct {
	Kind    string `json:"kind"`
	Name    string `json:"name"`              // Shop.sessions, or "local `kept` in Demo.main"
	Package string `json:"package,omitempty"` // of the class that Name mentions
	Class   string `json:"class,omitempty"`   // that class, as in Site.Method
	Own     bool   `json:"own,omitempty"`     // it is in the program's code
}

// Lingering reports whether what h keeps is not strongly reachable.
func (h Holder) Lingering() bool { return h.Kind == BySoftReference || h.Kind == ByFinalization }

// SoftReferences holds what only they keep.
func SoftReferences() Holder { return Holder{Kind: BySoftReference, Name: "soft references"} }

// Finalization holds what is kept only until finalize() has run.
func Finalization() Holder { return Holder{Kind: ByFinalization, Name: "finalization"} }

// An Account divides all that is alive among its holders.
type Account struct {
	// Allocated is all that the run had allocated, direct memory included. It is the clock of trends,
	// but for the bytes that agents allocated as they started and transformed classes.
	Allocated Amount `json:"allocated,omitzero"`
	ByAgents  uint64 `json:"byAgents,omitempty"`
	// Holdings is a tree. The first is its top, whose Holder and Parent mean
	// nothing; any other follows its parent. Small ones are merged into theirs.
	Holdings []Holding `json:"holdings,omitempty"`
	Shares   []Share   `json:"shares,omitempty"`
	// Excesses has the largest first. If there are any, Capacity is the heap's.
	Excesses []Excess `json:"excesses,omitempty"`
	Capacity uint64   `json:"capacity,omitempty"`
}

// A Holding is the objects that are nearest to the roots through one holder, as
// reached through those above it, without those of the holdings below.
type Holding struct {
	Holder int `json:"holder"`
	Parent int `json:"parent"`
	Amount
	Direct uint64 `json:"direct,omitempty"` // the bytes of its direct buffers
	// Streams is what zlib has for its open Deflaters and Inflaters, and Unwritten the room that its large
	// builders and byte streams have not filled. Either is 0 unless it could be much.
	Streams   uint64 `json:"streams,omitempty"`
	Unwritten uint64 `json:"unwritten,omitempty"`
	Slots     uint64 `json:"slots,omitempty"` // how many instances of the field hold some
	// Contents has the largest group first. It has all of them at the end and at an
	// OutOfMemoryError, and otherwise a few.
	Contents Tallies `json:"contents,omitempty"`
	Path     *Path   `json:"path,omitempty"` // to a typical object among the largest
}

// A Share is bytes in or below one holding that another reaches too.
type Share struct {
	Holding int    `json:"holding"`
	Other   int    `json:"other"`
	Bytes   uint64 `json:"bytes"`
}

// A Look is a trace between collections, of which only the account is kept.
type Look struct {
	Collection int           `json:"collection"` // the one that comes next
	At         time.Duration `json:"at"`
	Account
}
