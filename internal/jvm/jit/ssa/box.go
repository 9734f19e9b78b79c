package ssa

// A Box is a number that is boxed: either a new object, or one from its class's cache.
// That merge would let both escape. But if the result is only read, nothing can tell them apart.
type Box struct {
	Choice, Fresh, Result *Value // the If, the New in its first successor, and the phi
}

// The Aux of a New may say how to make the object, if it has been removed and is needed after all.
const (
	Cached = 1 + iota // as valueOf does
	Chain             // a StringBuilder, whose places are the number of pieces appended so far and then each; it is always removed
	merged            // it stands for one of several, and has no state of its own; it is always removed, and then made as any other
)

// openBoxes makes each box that is only read a new object, which escape analysis must then remove.
func (f *Func) openBoxes() error {
	if len(f.Boxes) == 0 {
		return nil
	}
	present, uses := make([]bool, f.NumValues), make([]int, f.NumValues) // other than reading
	for _, b := range f.Blocks {
		for _, values := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range values {
				present[v.ID] = true
				for _, arg := range v.Args {
					if v.Op != Load {
						uses[arg.ID]++
					}
				}
			}
		}
	}
	for _, box := range f.Boxes {
		// An earlier pass may have folded or copied some of it. Otherwise the New is only filled and merged.
		fresh, phi := box.Fresh, box.Result
		if !present[phi.ID] || len(phi.Args) != 2 || phi.Args[0] != fresh || uses[phi.ID] != 0 || uses[fresh.ID] != 2 {
			continue
		}
		if choice := fresh.Block.Preds[0]; choice.End() == box.Choice && choice.End().Op == If && choice.Succs[0] == fresh.Block && phi.Args[1].Block == choice.Succs[1] {
			fresh.Aux = Cached
			f.foldBranch(choice, true)
		}
	}
	return f.settle()
}
