package parse

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// A region is the blocks that control flow reaches from one instruction.
type region struct {
	order       []int          // their leaders, in reverse postorder
	assigned    map[int]bitset // for each loop header, the registers that the loop writes
	bodies      map[int][]bool // and its instructions
	floor       int            // a loop that goes back before this instruction is left out
	catches     bool           // it has the handlers that lie ahead of their instructions
	irreducible bool           // a loop can be entered past its header
}

// regionFrom returns the largest region in which no loop has a second way in. Starting in
// their middle may give one to the loops round the entry's own, and so may the handlers.
func (f *Flow) regionFrom(entry int) (r *region) {
	if entry == 0 && f.fromStart != nil {
		return f.fromStart
	}
	floor := entry
	if f.code.Instrs[entry].Op == ir.Poll {
		floor = f.loopTarget(entry)
	}
	for _, try := range []region{{catches: true}, {catches: true, floor: floor}, {}, {floor: floor}} {
		if r = f.search(entry, &try); !r.irreducible {
			break
		}
	}
	if entry == 0 {
		f.fromStart = r
	}
	return r
}

// loopTarget returns where a Loop, or the branch after a Poll, goes back to.
func (f *Flow) loopTarget(index int) int { return f.code.Target(f.end(index)) }

// leaves reports whether an instruction starts another trip round a loop that is left out.
func (f *Flow) leaves(r *region, index int) bool {
	op := f.code.Instrs[index].Op
	return r.floor > 0 && (op == ir.Loop || op == ir.Poll) && f.loopTarget(index) < r.floor
}

func (f *Flow) search(entry int, r *region) *region {
	const open, done = 1, 2
	state := make([]uint8, len(f.leader))
	var preds map[int][]int
	if f.hasLoop {
		preds, r.assigned, r.bodies = map[int][]int{}, map[int]bitset{}, map[int][]bool{}
	}
	var backEdges [][2]int
	var visit func(int)
	visit = func(b int) {
		state[b] = open
		var successors []int
		end := f.end(b)
		for i := b; r.catches && i <= end; i++ {
			successors = f.forwardHandlers(successors, i)
		}
		if !f.leaves(r, b) && !f.leaves(r, end) {
			successors = f.code.Successors(successors, end)
		}
		for _, s := range successors {
			if preds != nil {
				preds[s] = append(preds[s], b)
			}
			if state[s] == open {
				backEdges = append(backEdges, [2]int{b, s})
				r.irreducible = r.irreducible || f.code.Instrs[s].Op == ir.Catch // which cannot head a loop
			} else if state[s] != done {
				visit(s)
			}
		}
		state[b], r.order = done, append(r.order, b)
	}
	visit(entry)
	slices.Reverse(r.order)
	for _, edge := range backEdges {
		f.noteLoop(r, preds, edge[0], edge[1])
	}
	return r
}

// noteLoop walks back from a latch to its header.
func (f *Flow) noteLoop(r *region, preds map[int][]int, latch, header int) {
	if r.assigned[header] == nil {
		r.assigned[header], r.bodies[header] = make(bitset, f.words), make([]bool, len(f.leader))
	}
	seen := r.bodies[header]
	for work := []int{header, latch}; len(work) > 0; {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; seen[b] {
			continue
		}
		for i := f.end(b); i >= b; i-- {
			if seen[i] = true; f.code.Result(i) != class.Void {
				r.assigned[header].add(f.code.Instrs[i].A)
			}
		}
		if b != header {
			work, r.irreducible = append(work, preds[b]...), r.irreducible || b == r.order[0]
		}
	}
}
