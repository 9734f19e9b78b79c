package recorder

import (
	"fmt"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/recording"
)

var escapeWords = [...]string{
	vm.NeededWhole:         "is needed whole",
	vm.PassedToCall:        "is passed to a call that is not inlined",
	vm.StoredInField:       "is stored in a field",
	vm.StoredInArray:       "is stored in an array, or written at a variable index",
	vm.ReadAtVariableIndex: "is read at a variable index",
	vm.Returned:            "is returned",
	vm.Merged:              "is merged with another object",
	vm.IsReference:         "is a Reference",
	vm.UnboundedArray:      "is too long an array, or of variable length",
	vm.HasFinalizer:        "has a finalizer",
}

// ScalarReplaced implements vm.EscapeObserver.
func (r *Recorder) ScalarReplaced(site uint32, id object.TypeID) { r.compiled(site, id, "") }

// Escapes implements vm.EscapeObserver.
func (r *Recorder) Escapes(site uint32, id object.TypeID, why vm.Escape, at uint32) {
	how := escapeWords[why]
	if at != 0 {
		s := r.siteTable.at(at)
		how += fmt.Sprintf(" at %s:%d", s.File, s.Line)
	}
	r.compiled(site, id, "each "+how)
}

// compiled records the compiler's verdict on the objects of a site and type:
// how they escape, or "" if they are scalar-replaced.
func (r *Recorder) compiled(site uint32, id object.TypeID, escape string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.out.Add(recording.Record{Compiled: &recording.Compiled{Group: r.group(census.KeyFor(site, id)), Escape: escape}})
}
