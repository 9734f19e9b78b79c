package recorder

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/record/recording"
)

// definers counts the loaded classes by the class of their loader, those with most first.
func (r *Recorder) definers() (list []recording.Definer) {
	r.siteTable.mu.Lock()
	home := r.home
	r.siteTable.mu.Unlock()
	type kind struct {
		class   *class.Class // nil for the boot loader
		lasting bool
	}
	index, counted := map[kind]int{}, map[*class.Loader]bool{}
	for c := range r.vm.Classes.All() {
		if c.File == nil {
			continue
		}
		k, name := kind{lasting: !c.Unloadable || c.Loader == home && !c.Hidden}, ""
		if c.Loader.Object != object.Null {
			k.class = r.classOf(c.Loader.Object)
			name = className(k.class)
		}
		i, known := index[k]
		if !known {
			i, index[k] = len(list), len(list)
			list = append(list, recording.Definer{Class: name, Lasting: k.lasting, Hidden: !k.lasting && (c.Loader.Permanent || c.Loader == home)})
		}
		if list[i].Classes++; !known || !counted[c.Loader] {
			counted[c.Loader] = true
			list[i].Loaders++
		}
	}
	slices.SortFunc(list, func(a, b recording.Definer) int {
		return cmp.Or(cmp.Compare(b.Classes, a.Classes), cmp.Compare(a.Class, b.Class))
	})
	return list[:min(len(list), maxExamples)]
}
