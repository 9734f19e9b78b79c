package recorder

import (
	"fmt"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// A nativeOrigin is one kind of JNI reference from one call. All such have one holder.
type nativeOrigin struct {
	kind world.RootKind
	vm.RefOrigin
}

type nativeHolder struct {
	name  string
	field graph.Field
}

func isNative(k world.RootKind) bool { return k == world.RootJNILocal || k == world.RootJNIGlobal }

// nativeHolderOf names the native method that made a reference, and the line that led to it.
func (t *tracer) nativeHolderOf(where world.Root, known map[nativeOrigin]*nativeHolder) *nativeHolder {
	o := nativeOrigin{where.Kind, vm.OriginOfRoot(where)}
	if h := known[o]; h != nil {
		return h
	}
	h := &nativeHolder{name: "the set of " + o.kind.String() + " references made "}
	switch {
	case o.Method == nil:
		h.name += "outside any native method"
	case o.Method.Class.Name == "jdk/internal/loader/NativeLibraries":
		h.name += "by JNI_OnLoad"
	default:
		h.name += "by " + methodName(o.Method)
	}
	if site := t.siteTable.at(o.Site); site.Line > 0 {
		h.name += fmt.Sprintf(" at %s:%d", site.File, site.Line)
	}
	kind := recording.ByJNIGlobal
	if o.kind == world.RootJNILocal {
		kind = recording.ByJNILocal
	}
	if o.Method != nil {
		h.field = t.holders.In(t.surveyed(o.Method.Class), kind, h.name)
	} else {
		h.field = t.holders.Field(recording.Holder{Kind: kind, Name: h.name, Own: true}) // the JDK's own C attaches no thread
	}
	known[o] = h
	return h
}

// HeldFromGo begins the name of a root that the Go program holds. Those of one name have one holder.
const HeldFromGo = "the set of objects held from Go"

func (t *tracer) goHolderOf(name string, known map[string]*nativeHolder) *nativeHolder {
	if known[name] == nil {
		known[name] = &nativeHolder{name, t.holders.Field(recording.Holder{Kind: recording.ByGo, Name: name, Own: true})}
	}
	return known[name]
}
