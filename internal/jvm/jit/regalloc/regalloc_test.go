package regalloc

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// TestAllocationsRunAsTheirGraphs walks random paths through random graphs, on
// machines so small that values are evicted all the time.
func TestAllocationsRunAsTheirGraphs(t *testing.T) {
	var seen coverage
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		f, m := randomGraph(random), Machine{}
		for r := range Register(2 + random.IntN(5)) {
			m.General, m.Float = append(m.General, r), append(m.Float, 16+r)
		}
		if err := f.Optimize(true, nil); err != nil {
			t.Fatal(err)
		}
		for _, b := range f.Blocks {
			b.Frequency = random.Float32() * random.Float32() * float32(seed%2)
		}
		f.MaterializeConstants(func(v *ssa.Value, _ int) bool { return v.Op.IsCall() })
		a, live := Allocate(f, m), liveAfter(f)
		for range 4 {
			s := &simulation{Allocation: a, t: t, seed: seed, seen: &seen, after: live, tokens: map[*ssa.Value]token{}, places: map[Place]token{}}
			s.walk(random)
		}
	}
	if min(seen.loads, seen.cycles, seen.roots, seen.states, seen.lateStores) < 100 {
		t.Errorf("the graphs are too tame: %+v", seen)
	}
}

type coverage struct{ loads, cycles, roots, states, lateStores int }

type values map[*ssa.Value]bool

func (live values) add(x *ssa.Value) {
	if !x.IsConst() {
		live[x] = true
	}
}

// liveAfter solves the textbook equations, by iteration.
func liveAfter(f *ssa.Func) map[*ssa.Value]values {
	after, into := map[*ssa.Value]values{}, map[*ssa.Block]values{}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(f.Blocks) {
			live := values{}
			for _, s := range b.Succs {
				maps.Copy(live, into[s])
				for _, phi := range s.Phis {
					live.add(phi.Args[slices.Index(s.Preds, b)])
				}
			}
			for _, v := range slices.Backward(b.Values) {
				if v.Op.Collects() {
					after[v] = maps.Clone(live)
				}
				delete(live, v)
				for _, arg := range v.Args {
					live.add(arg)
				}
				v.Needed(0, live.add)
			}
			for _, phi := range b.Phis {
				delete(live, phi)
			}
			changed, into[b] = changed || len(live) != len(into[b]), live
		}
	}
	return after
}

// A token stands for one result of one run of an operation. So if two live
// values ever share a place, one of them is later found missing.
type token struct {
	value *ssa.Value
	time  int
}

// A simulation does what a back end does with an allocation.
type simulation struct {
	*Allocation
	t      *testing.T
	seed   uint64
	seen   *coverage
	after  map[*ssa.Value]values
	tokens map[*ssa.Value]token // what each value is now, by the graph
	places map[Place]token      // what each place holds, by the allocation
	time   int
}

func inRegister(r Register) Place { return Place{Register: r} }

func (s *simulation) inFrame(v *ssa.Value) Place { return Place{None, s.Word(v)} }

func (s *simulation) fail(format string, args ...any) {
	s.t.Fatalf("seed %d: %s", s.seed, fmt.Sprintf(format, args...))
}

func (s *simulation) tokenOf(v *ssa.Value) token {
	if v.IsConst() {
		return token{value: v}
	}
	return s.tokens[v]
}

func (s *simulation) expect(v *ssa.Value, at Place, user *ssa.Value) {
	if s.places[at] != s.tokenOf(v) {
		s.fail("%s %s wants %s at %+v, which holds %v", user.Op, user, v, at, s.places[at].value)
	}
}

func (s *simulation) walk(random *rand.Rand) {
	b := s.f.Blocks[0]
	for _, v := range b.Values {
		if v.Op == ssa.Param {
			s.tokens[v], s.places[Place{None, int32(v.Aux)}] = token{value: v}, token{value: v}
		}
	}
	for range 60 {
		for _, v := range b.Values {
			s.run(v)
		}
		if len(b.Succs) == 0 {
			return
		}
		next := b.Succs[random.IntN(len(b.Succs))]
		s.cross(b, next)
		b = next
	}
}

func (s *simulation) cross(from, to *ssa.Block) {
	for _, m := range s.Moves(from) {
		if s.places[m.To] = s.places[m.From]; m.Value.IsConst() {
			s.places[m.To] = s.tokenOf(m.Value)
		} else if m.To == Scratch {
			s.seen.cycles++
		}
	}
	arriving := map[*ssa.Value]token{}
	for _, phi := range to.Phis {
		arriving[phi] = s.tokenOf(phi.Args[slices.Index(to.Preds, from)])
	}
	maps.Copy(s.tokens, arriving)
	for _, phi := range to.Phis {
		if r := s.Steps[phi.ID].Result; r != None && s.Stored(phi) {
			s.places[s.inFrame(phi)] = s.places[inRegister(r)]
		}
	}
}

func (s *simulation) run(v *ssa.Value) {
	step := &s.Steps[v.ID]
	for _, store := range step.Stores {
		if s.Late(store.Value) {
			s.places[s.inFrame(store.Value)] = s.places[inRegister(store.From)]
			s.seen.lateStores++
		}
	}
	for _, load := range step.Loads {
		s.places[inRegister(load.To)] = s.places[s.inFrame(load.Value)]
		s.seen.loads++
	}
	for i, arg := range v.Args {
		switch {
		case arg.IsConst():
		case step.Args[i] != None:
			s.expect(arg, inRegister(step.Args[i]), v)
		case !v.Op.IsCall():
			s.fail("%s %s has no register for %s", v.Op, v, arg)
		default:
			s.expect(arg, s.inFrame(arg), v)
		}
	}
	if v.Op.IsCall() {
		maps.DeleteFunc(s.places, func(p Place, _ token) bool { return p.Register != None })
	}
	if v.State != nil {
		s.exit(v)
	}
	if v.Kind == class.Void || v.Op == ssa.Param {
		return
	}
	if !slices.Contains(s.machine.General, step.Result) && !v.IsFloat() || !slices.Contains(s.machine.Float, step.Result) && v.IsFloat() {
		s.fail("%s of kind %c is given register %d", v, v.Kind, step.Result)
	}
	s.time++
	s.tokens[v] = token{v, s.time}
	if s.places[inRegister(step.Result)] = s.tokens[v]; s.Stored(v) {
		s.places[s.inFrame(v)] = s.tokens[v]
	}
}

// placeOf undoes the saving of registers above the frame.
func (s *simulation) placeOf(word int) Place {
	if word >= s.FrameWords() {
		return inRegister(Register(word - s.FrameWords()))
	} else if word >= s.Words {
		s.fail("word %d is in the callee's header", word)
	}
	return Place{None, int32(word)}
}

func (s *simulation) exit(v *ssa.Value) {
	address := s.Describe(v, uint32(len(s.exits.Marks))).Return
	exits := s.Exits()
	e, i := exits.At(address), 0
	v.Needed(0, func(x *ssa.Value) {
		source, index := e.Values[i].Split()
		if x.IsConst() != (source == Constant) || x.IsConst() && exits.Constants[index] != x.Aux || !x.IsConst() && (source == ReferenceWord) != (x.Kind == class.Reference) {
			s.fail("the state of %s has source %d for %s", v, source, x)
		} else if !x.IsConst() {
			s.expect(x, s.placeOf(index), v)
		}
		i++
		s.seen.states++
	})
	if v.Op.Collects() {
		s.collect(v, e)
	}
}

// collect checks the roots, and spoils each copy of a reference that a moving collector would miss.
func (s *simulation) collect(v *ssa.Value, e *Exit) {
	live := maps.Clone(s.after[v])
	delete(live, v)
	v.Needed(0, live.add)
	if !v.Op.IsCall() { // a callee owns its arguments
		for _, arg := range v.Args {
			live.add(arg)
		}
	}
	want, got, listed := map[token]bool{}, map[token]bool{}, map[Place]bool{}
	for x := range live {
		if x.Kind == class.Reference {
			want[s.tokens[x]] = true
		}
	}
	for _, word := range e.References {
		p := s.placeOf(int(word))
		if listed[p] {
			s.fail("%s %s lists %+v twice", v.Op, v, p)
		}
		got[s.places[p]], listed[p] = true, true
		s.seen.roots++
	}
	if !maps.Equal(got, want) {
		s.fail("%s %s has the roots %v, want %v", v.Op, v, got, want)
	}
	maps.DeleteFunc(s.places, func(p Place, held token) bool {
		return held.value != nil && held.value.Kind == class.Reference && !listed[p]
	})
}
