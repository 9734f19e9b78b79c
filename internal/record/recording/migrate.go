package recording

import (
	"cmp"
	"regexp"
	"strings"
)

// deriveAccounts serves recordings whose traces have none. A path there leads to
// a typical object of a group, so all of the group is taken to be its root's.
func (r *Recording) deriveAccounts() {
	var allocated Amount
	numbers, classes := map[Holder]int{}, map[string]string{}
	for _, s := range r.Sites {
		if class, _, ok := strings.Cut(s.Method, "."); ok {
			classes[class] = s.Package
		}
	}
	for _, e := range r.Events {
		if e.Collection != nil {
			allocated.Add(e.Collection.Born.Total())
		}
		if t := e.Trace; t != nil {
			if allocated.Add(t.Born.Total()); !t.Untraced && t.Holdings == nil {
				r.Derived = true
				t.Account = Account{Allocated: allocated, Holdings: r.deriveHoldings(t, numbers, classes)}
			}
		}
	}
}

func (r *Recording) deriveHoldings(t *Trace, numbers map[Holder]int, classes map[string]string) []Holding {
	paths, parts := map[int]*Path{}, map[int]Amount{} // parts are of the groups that only a retainer has a path to
	for _, retainer := range t.Retainers {
		for i, held := range retainer.Contents {
			if group := held.Path.Target(); paths[group] == nil {
				paths[group], parts[group] = &retainer.Contents[i].Path, held.Amount
			}
		}
	}
	for i := range t.Paths {
		paths[t.Paths[i].Target()] = &t.Paths[i]
		delete(parts, t.Paths[i].Target())
	}
	holdings, places := make([]Holding, 1), map[Holder]int{}
	add := func(holder Holder, tally Tally) {
		if _, known := numbers[holder]; !known {
			numbers[holder], r.Holders = len(r.Holders), append(r.Holders, holder)
		}
		if places[holder] == 0 {
			places[holder], holdings = len(holdings), append(holdings, Holding{Holder: numbers[holder], Slots: 1, Path: paths[tally.Group]})
		}
		holdings[places[holder]].add(tally)
	}
	for _, tally := range t.Live {
		rest := tally
		if p := paths[tally.Group]; p != nil {
			tally.Amount = cmp.Or(parts[tally.Group], tally.Amount)
			rest.Amount = rest.Minus(tally.Amount)
			add(holderOfRoot(p.Root, classes), tally)
		}
		if rest.Objects > 0 {
			holdings[0].add(rest)
		}
	}
	for _, tally := range t.Soft {
		add(SoftReferences(), tally)
	}
	for _, tally := range t.Finalizing {
		add(Finalization(), tally)
	}
	return holdings
}

var rootName = regexp.MustCompile(`^(static |.* in )([^. ]+)\.[^ ]+`)

// holderOfRoot takes a root to be the program's if its class has a site, for which classes has the package.
func holderOfRoot(root string, classes map[string]string) Holder {
	m := rootName.FindStringSubmatch(root)
	if m == nil {
		return Holder{Kind: ByVM, Name: root}
	}
	h := Holder{Kind: ByLocal, Name: m[0], Class: m[2]}
	if h.Package, h.Own = classes[h.Class]; m[1] == "static " {
		h.Kind, h.Name = ByStatic, strings.TrimPrefix(h.Name, m[1])
	}
	return h
}

func (h *Holding) add(t Tally) {
	h.Add(t.Amount)
	h.Contents = append(h.Contents, t)
}

// markOld serves recordings whose maps tell old only by the name that it had then.
func (r *Recording) markOld() {
	for _, e := range r.Events {
		if e.Collection == nil {
			continue
		}
		for _, f := range e.Collection.Frames {
			for i := range f.Spaces {
				f.Spaces[i].Old = f.Spaces[i].Old || f.Spaces[i].Name == "old"
			}
		}
	}
}
