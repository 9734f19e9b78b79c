package hprof

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/recording"
)

// loaderOf returns Null for the boot loader, and for one that a damaged dump lacks.
func (d *dump) loaderOf(c *javaClass) object.Ref { return d.heap.Load(c.mirror, mirrorLoader) }

// builtIn tells the JDK's own loaders, of which one has the rest of the JDK and one the class path.
func (d *dump) builtIn(loader object.Ref) (is, forJDK bool) {
	if loader == object.Null {
		return true, false
	}
	switch c := d.survey.ClassOf(loader); {
	case c.Extends("jdk/internal/loader/ClassLoaders$PlatformClassLoader"), c.Extends("sun/misc/Launcher$ExtClassLoader"):
		return true, true
	default:
		return c.Extends("jdk/internal/loader/BuiltinClassLoader") || c.Extends("sun/misc/Launcher$AppClassLoader"), false
	}
}

func (d *dump) findLoaders() {
	for _, c := range d.list {
		if _, forJDK := d.builtIn(d.loaderOf(c)); forJDK {
			c.JDK = true
		}
	}
}

// location returns the string with the path of the jar or folder that a class came from, and that with its protocol.
func (d *dump) location(c *javaClass) (path, protocol object.Ref) {
	s := &d.survey
	url := s.Field(s.Field(d.heap.Load(c.mirror, mirrorDomain), library.DomainCodeSource), library.CodeSourceLocation)
	return s.Field(url, library.URLPath), s.Field(url, library.URLProtocol)
}

func (d *dump) locations() (strings []object.Ref) {
	for _, c := range d.candidates() {
		path, protocol := d.location(c)
		strings = append(strings, path, protocol)
	}
	slices.Sort(strings)
	return slices.Compact(strings)
}

// candidates returns the classes that could be the program's. The JDK's tools, such as its compiler, are not.
func (d *dump) candidates() []*javaClass {
	return slices.DeleteFunc(slices.Clone(d.list), func(c *javaClass) bool {
		_, protocol := d.location(c)
		return c.JDK || c.hidden || c.Name == "" || c.Name[0] == '[' || d.texts[protocol] == "jrt" || recording.IsJDKs(c.Source) && protocol == object.Null
	})
}

// mainClass returns that of the innermost main method that is running, or else the one that java started, or nil.
func (d *dump) mainClass(candidates []*javaClass) *javaClass {
	for _, t := range d.threads {
		for _, f := range t.frames {
			if c := d.classOfFrame(f); d.symbol(f.method) == "main" && slices.Contains(candidates, c) {
				return c
			}
		}
	}
	if c := d.mirrored(d.staticObject("sun/launcher/LauncherHelper", "appClass")); slices.Contains(candidates, c) {
		return c
	}
	return nil
}

// findProgram chooses the program's classes: those that were named, or else by the rule of a recording.
func (d *dump) findProgram() {
	candidates := d.candidates()
	if d.main = d.mainClass(candidates); d.main != nil {
		d.out.Start.Program = d.main.Source
	}
	if len(d.Own) > 0 {
		d.takeNamed(candidates)
		return
	}
	paths := map[*javaClass]string{}
	for _, c := range candidates {
		path, _ := d.location(c)
		paths[c] = d.texts[path]
	}
	packages := map[string]int{}
	for _, isOwn := range []func(path string) bool{
		isFolderOrSource,
		func(path string) bool { return path != "" && path == paths[d.main] },
		func(string) bool { return true },
	} {
		for _, c := range candidates {
			if c.Own = isOwn(paths[c]); c.Own {
				packages[c.Package]++
			}
		}
		if len(packages) > 0 {
			break
		}
	}
	for _, c := range candidates { // one that was defined from bytes goes with its package
		c.Own = c.Own || paths[c] == "" && packages[c.Package] > 0
	}
	d.tellProgram(packages)
}

// isFolderOrSource also accepts the folder of classes in a war, or in a jar of Spring Boot's.
func isFolderOrSource(path string) bool {
	folder := strings.TrimRight(path, "!/")
	return strings.HasSuffix(path, "/") && !strings.HasSuffix(folder, ".jar") && !strings.HasSuffix(folder, ".war") ||
		strings.HasSuffix(folder, "-INF/classes") || strings.HasSuffix(path, ".java")
}

func (d *dump) takeNamed(candidates []*javaClass) {
	var missing []string
	for _, scope := range d.Own {
		found := false
		for _, c := range candidates {
			if recording.Within("", c.Source, scope) {
				c.Own, found = true, true
			}
		}
		if !found {
			missing = append(missing, scope)
		}
	}
	if d.out.Start.Evidence.Unmatched = missing; missing != nil {
		d.remark("No class in the dump lies in %s, which --own names.", report.List(missing))
	}
}

// tellProgram names the outermost packages, those with most classes first.
func (d *dump) tellProgram(packages map[string]int) {
	const most = 3
	outer, last := map[string]int{}, ""
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		if last == "" || !strings.HasPrefix(name, last+".") {
			last = name
		}
		outer[cmp.Or(last, "the unnamed package")] += packages[name]
	}
	names := slices.SortedFunc(maps.Keys(outer), func(a, b string) int { return cmp.Or(outer[b]-outer[a], cmp.Compare(a, b)) })
	if len(names) > most {
		names = append(names[:most], report.Plural(len(names)-most, "more package"))
	}
	if len(names) > 0 {
		d.remark("The program is taken to be its classes in %s; --own chooses others.", report.List(names))
	}
}

// home returns a loader that lasts as long as the program, though it is not the JDK's: that of the
// main method, or one that is alone of its class and has most classes, as in a server with one application.
func (d *dump) home() object.Ref {
	if d.main != nil {
		if builtIn, _ := d.builtIn(d.loaderOf(d.main)); !builtIn {
			return d.loaderOf(d.main)
		}
	}
	candidates, classes := d.candidates(), map[object.Ref]int{}
	for _, c := range candidates {
		classes[d.loaderOf(c)]++
	}
	for loader, n := range classes {
		if builtIn, _ := d.builtIn(loader); builtIn || 2*n <= len(candidates) {
			continue
		}
		for other := range classes {
			if other != loader && other != object.Null && d.heap.TypeOf(other) == d.heap.TypeOf(loader) {
				return object.Null
			}
		}
		return loader
	}
	return object.Null
}
