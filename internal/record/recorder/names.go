package recorder

import (
	"strings"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/recording"
)

// maxSites is how many the mark word can tell apart. Later lines count as the JDK's.
const maxSites = 1 << (64 - object.SiteShift)

// A siteTable numbers the lines of the program for the mark word. A class that
// is loaded again has the same sites.
type siteTable struct {
	mu      sync.Mutex
	sites   []recording.Site
	numbers map[recording.Site]uint32 // without the method, if there is a line
	home    *class.Loader             // of the program's first main method
}

// SiteOf implements ir.Sites.
func (t *siteTable) SiteOf(m *class.Method, bci int) uint32 {
	c := m.Class
	key := recording.Site{Package: c.Package(), File: c.File.SourceFile, Line: m.Code.Line(bci)}
	if key.Line <= 0 || key.File == "" {
		key.Line, key.Method = 0, methodName(m)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.home == nil && KeepsLocals(m) {
		t.home = c.Loader
	}
	n, known := t.numbers[key]
	if !known && len(t.sites) < maxSites {
		n = uint32(len(t.sites))
		t.numbers[key] = n
		t.sites = append(t.sites, recording.Site{Package: class.Dotted(key.Package), File: key.File, Line: key.Line, Method: methodName(m)})
	}
	return n
}

func (t *siteTable) reachedProgram() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.sites) > 1
}

func (t *siteTable) at(n uint32) recording.Site {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sites[n]
}

// className leaves out the address that ends a hidden class's name.
func className(c *class.Class) string {
	name := c.TypeName()
	if before, after, hidden := strings.Cut(name, "/"); hidden {
		return before + strings.Repeat("[]", strings.Count(after, "[]"))
	}
	return name
}

func shortName(c *class.Class) string { return recording.ShortName(className(c)) }

func methodName(m *class.Method) string { return shortName(m.Class) + "." + m.Name }

type groupKey struct {
	site  uint32
	class string
}

// site returns the recording's number for a site, defining it at first use.
func (r *Recorder) site(n uint32) int {
	number, known := r.siteNumbers[n]
	if !known {
		number = len(r.siteNumbers)
		r.siteNumbers[n] = number
		r.out.Add(recording.Record{Site: new(r.siteTable.at(n))})
	}
	return number
}

// group does the same for a group. The key's type must still be loaded.
func (r *Recorder) group(k census.Key) int {
	k = census.KeyFor(k.Site(), k.Type())
	if number, known := r.lastingGroups[k]; known {
		return number
	}
	c := r.vm.Classes.ByID(k.Type())
	key := groupKey{k.Site(), c.Name}
	if c.Element().Hidden {
		key.class = className(c)
	}
	number, known := r.groupNumbers[key]
	if !known {
		number = len(r.groupNumbers)
		r.groupNumbers[key] = number
		loader := c.Extends("java/lang/ClassLoader") && !c.Extends("jdk/internal/reflect/DelegatingClassLoader")
		r.out.Add(recording.Record{Group: &recording.Group{Site: r.site(k.Site()), Class: className(c), Loader: loader}})
	}
	if !r.heap.Types.Lookup(k.Type()).Unloadable {
		r.lastingGroups[k] = number
	}
	return number
}

func (r *Recorder) groupOf(obj object.Ref) int { return r.group(r.heap.KeyOf(obj)) }

func (r *Recorder) classOf(obj object.Ref) *class.Class {
	return r.vm.Classes.ByID(r.heap.TypeOf(obj))
}

func (r *Recorder) request(q world.Request) *recording.Request {
	if q.Size == 0 {
		return nil
	}
	request := &recording.Request{Group: r.group(census.KeyFor(q.Site, q.Type)), Bytes: q.Size}
	if r.vm.Classes.ByID(q.Type).IsArray() {
		request.Length = int(q.Length)
	}
	return request
}

// tallies merges the entries whose keys pass keep, which may be nil.
func (r *Recorder) tallies(keep func(census.Key) bool, tables ...*census.Table) recording.Tallies {
	return census.Tallies(census.ByGroup(r.group, keep, tables...))
}

// field reads a reference field that the JDK declares. It passes Null on.
func (r *Recorder) field(obj object.Ref, declared *library.Field) object.Ref {
	if obj == object.Null {
		return object.Null
	}
	if f := r.classOf(obj).LibraryField(declared); f != nil {
		return r.heap.Load(obj, f.Offset)
	}
	return object.Null
}
