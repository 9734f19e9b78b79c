package recorder

import (
	"iter"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A scope is where a local that is a holder can be seen.
type scope struct {
	method   string
	variable string // "" if it has no name, and so lasts as long as its method
	stale    bool
}

// endedScopes returns the numbers of the recorded holders that are locals, and that
// no method in progress can see. A variable that was only set to null is not among them.
func (t *tracer) endedScopes() (holders []int) {
	type place struct {
		method *class.Method
		bci    int
	}
	open, asked := map[scope]bool{}, map[place]bool{}
	add := func(frames iter.Seq[vm.Frame]) {
		for f := range frames {
			if at := (place{f.Method, f.BCI}); !asked[at] && t.owns(f.Method.Class) {
				asked[at] = true
				addScopes(open, f)
			}
		}
	}
	for _, s := range t.stacks {
		add(s.running.Walker.Frames())
	}
	for p := range t.frozen.holders {
		add(p.Frames)
	}
	for field, s := range t.scopes {
		if number, recorded := t.holders.Listed(field); recorded && !open[s] {
			holders = append(holders, number)
		}
	}
	slices.Sort(holders)
	return holders
}

func addScopes(open map[scope]bool, f vm.Frame) {
	method := methodName(f.Method)
	open[scope{method: method}] = true
	for slot := range int(f.Method.Code.MaxLocals) {
		name, _ := f.Method.Code.LocalName(slot, f.BCI)
		open[scope{method: method, variable: name}] = true
	}
}
