package gctest

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// Build makes a graph from paths such as "root>a>b root>weak>b". Each name is
// one node, with at most two edges. A name that starts with soft, weak, final
// or phantom is a reference object, whose one edge is its referent. Nodes are
// allocated in the order in which they are first named.
func (h *Heap) Build(paths string) {
	var building []*world.Global
	h.edges(paths, func(_, name string) {
		if !slices.Contains(h.names, name) {
			r := h.New(h.typeNamed(name), 0)
			building = append(building, h.NewGlobal(r, name))
			h.names, h.Weak = append(h.names, name), append(h.Weak, r)
		}
	})
	h.edges(paths, func(from, to string) { h.replace(from, object.Null, h.Named(to)) })
	for _, g := range building {
		g.Release()
	}
}

// Cut removes the edges of the given paths.
func (h *Heap) Cut(paths string) {
	h.edges(paths, func(from, to string) { h.replace(from, h.Named(to), object.Null) })
}

// Named returns a node, or Null if it has been collected.
func (h *Heap) Named(name string) object.Ref { return h.Weak[slices.Index(h.names, name)] }

// Remaining returns the names of the nodes that have not been collected.
func (h *Heap) Remaining() string {
	return h.Names(slices.DeleteFunc(slices.Clone(h.Weak), func(r object.Ref) bool { return r == object.Null }))
}

// Names returns the sorted names of some nodes.
func (h *Heap) Names(nodes []object.Ref) string {
	var names []string
	for _, r := range nodes {
		names = append(names, h.names[slices.Index(h.Weak, r)])
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (h *Heap) edges(paths string, visit func(from, to string)) {
	for path := range strings.FieldsSeq(paths) {
		names := strings.Split(path, ">")
		for i, to := range names[1:] {
			visit(names[i], to)
		}
	}
}

func (h *Heap) typeNamed(name string) object.TypeID {
	for i, prefix := range []string{"soft", "weak", "final", "phantom"} {
		if strings.HasPrefix(name, prefix) {
			return h.Reference[object.Soft+object.Strength(i)]
		}
	}
	return h.Node
}

// replace changes the first edge of a node that leads to old.
func (h *Heap) replace(from string, old, to object.Ref) {
	if from == "root" {
		if old == object.Null {
			h.Keep(to)
		} else {
			h.Slots[slices.Index(h.Slots, old)] = to
		}
		return
	}
	fields := []uintptr{Left, Right}
	if h.typeNamed(from) != h.Node {
		fields = []uintptr{Referent}
	}
	for _, off := range fields {
		if h.CompareAndSwap(h.Named(from), off, old, to) == old {
			return
		}
	}
	h.tb.Fatalf("%s has no such edge, or no room for one", from)
}
