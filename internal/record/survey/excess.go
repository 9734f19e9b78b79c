package survey

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// maxExcessPaths bounds the paths in an account's excesses.
const maxExcessPaths = 8

// An inquiry looks over what a trace has reached for excesses. Each search first
// asks the holdings' tallies whether it can find enough, and else reads no object.
type inquiry struct {
	*Survey
	place      []int                  // the index in the account, by graph.Holder
	leastWaste uint64                 // that one line must have
	own        map[*census.Table]bool // the tables of the program's holders

	found []*excess // in the order of finding, which repeats
	byKey map[excessKey]*excess
}

type excessKey struct {
	kind        string
	site        uint32
	class       *Class
	holding     int
	unreachable bool
}

type excess struct {
	excessKey
	recording.Amount
	used    uint64
	atLeast bool
	example object.Ref
}

// addExcesses completes an account. Copies are counted only for a whole one.
func (s *Survey) addExcesses(a *recording.Account, place []int, types typeCount, whole bool) {
	q := &inquiry{Survey: s, place: place, leastWaste: max(recording.LeastWaste, a.Bytes()/recording.WasteShare), byKey: map[excessKey]*excess{}}
	q.own = map[*census.Table]bool{}
	for h, holding := range s.Walk.Holdings() {
		q.own[&holding.Contents] = s.isOwn(graph.Holder(h))
	}
	q.findOutside(types)
	if q.findSpareRoom(); whole {
		q.findCopies()
	}
	a.Excesses = q.list()
}

// concerns reports whether a line of the program made an object, or else a holder of the program's has it.
func (q *inquiry) concerns(r object.Ref) bool {
	return q.siteOf(r) != 0 || q.own[&q.Walk.Holdings()[q.Walk.HolderOf(r)].Contents]
}

func (q *inquiry) entry(key excessKey) *excess {
	e := q.byKey[key]
	if e == nil {
		e = &excess{excessKey: key}
		q.byKey[key], q.found = e, append(q.found, e)
	}
	return e
}

// entryFor returns the excess to which a reached object belongs.
func (q *inquiry) entryFor(kind string, site uint32, r object.Ref) *excess {
	e := q.entry(excessKey{kind: kind, site: site, class: q.ClassOf(r), holding: q.place[q.Walk.HolderOf(r)]})
	if e.example == object.Null {
		e.example = r
	}
	return e
}

// list returns the excesses of the program's lines that have much of a kind, the largest first.
func (q *inquiry) list() (list []recording.Excess) {
	type line struct {
		kind string
		site uint32
	}
	totals, shown := map[line]uint64{}, map[line]bool{}
	for _, e := range q.found {
		totals[line{e.kind, e.site}] += e.Bytes
	}
	slices.SortStableFunc(q.found, func(a, b *excess) int { return cmp.Compare(b.Bytes, a.Bytes) })
	for _, e := range q.found {
		l := line{e.kind, e.site}
		if e.site == 0 && e.kind != recording.Copies && e.kind != recording.SpareRoom || totals[l] < recording.LeastWaste {
			continue
		}
		x := recording.Excess{
			Kind: e.kind, Site: q.Site(e.site), Holding: e.holding, Unreachable: e.unreachable, Amount: e.Amount, Used: e.used, AtLeast: e.atLeast,
		}
		if e.class != nil {
			x.Class = e.class.Source
		}
		if e.example != object.Null && !shown[l] && len(shown) < maxExcessPaths {
			shown[l], x.Path = true, new(q.pathTo(q.indexOf(e.example)))
			if e.kind == recording.Copies && q.Quote != nil {
				x.Example = q.Quote(e.example)
			}
		}
		list = append(list, x)
	}
	return list
}

// indexOf finds a reached object.
func (q *inquiry) indexOf(r object.Ref) (i graph.Index) {
	for q.Walk.Object(i) != r {
		i++
	}
	return i
}

// A byType is a table of the few types that a search is about. It is read for
// every object, where a map would be slow.
type byType[T any] []*T

func (b byType[T]) of(id object.TypeID) *T {
	if int(id) < len(b) {
		return b[id]
	}
	return nil
}

func (b *byType[T]) set(id object.TypeID, value *T) {
	if missing := int(id) + 1 - len(*b); missing > 0 {
		*b = append(*b, make([]*T, missing)...)
	}
	(*b)[id] = value
}

// reaching returns the sites that have a least number of bytes.
func reaching(bytes map[uint32]uint64, least uint64) map[uint32]bool {
	sites := map[uint32]bool{}
	for site, n := range bytes {
		if n >= least {
			sites[site] = true
		}
	}
	return sites
}
