package ssa

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
)

// passes run in this order.
var passes = []struct {
	name string
	run  func(*Func) error
}{
	{"order", func(f *Func) error { f.branchFolded = true; return f.settle() }},
	{"number", (*Func).number},
	{"escape", (*Func).removeAllocations}, // after number, which folds the checks on new objects
	{"hoist", (*Func).hoist},              // after escape, which leaves fewer stores in loops
	{"prove", (*Func).prove},              // after all that moves code
	{"divide", (*Func).expandDivisions},
	{"unused", (*Func).dropUnused},
}

// Optimize runs the passes. If verify is set it checks the graph after each;
// if dump is not nil it writes the graph there.
func (f *Func) Optimize(verify bool, dump io.Writer) error {
	for _, pass := range passes {
		if err := pass.run(f); err != nil {
			return err
		}
		if dump != nil {
			_, _ = fmt.Fprintf(dump, "after %s:\n%s", pass.name, f)
		}
		if verify {
			if err := f.Check(); err != nil {
				panic(fmt.Sprintf("the compiler's pass %q broke the graph: %v\n%s", pass.name, err, f))
			}
		}
	}
	return nil
}

// Check returns the first broken invariant of an ordered graph.
func (f *Func) Check() error {
	position := make([]int, f.NumValues) // in its block, from 1; 0 if it is in none
	for _, b := range f.Blocks {
		for i, v := range slices.Concat(b.Phis, b.Values) {
			if position[v.ID] = i + 1; v.Block != b || (v.Op >= Goto) != (v == b.End()) {
				return fmt.Errorf("%s is misplaced in b%d", v.describe(), b.ID)
			}
		}
	}
	for _, b := range f.Blocks {
		if err := b.checkEdges(); err != nil {
			return err
		}
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if err := v.checkUses(position); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Block) checkEdges() error {
	for i, p := range b.Preds {
		if !slices.Contains(p.Succs, b) || len(b.Preds) > 1 && len(p.Succs) > 1 || b.IsHeader() && b.Loop.Contains(p) != (i > 0) {
			return fmt.Errorf("the edge from b%d to b%d is wrong", p.ID, b.ID)
		}
	}
	return nil
}

func (v *Value) checkUses(position []int) (err error) {
	reaches := func(x *Value, b *Block, at int) {
		if !x.IsConst() && (x.Kind == class.Void || position[x.ID] == 0 || !x.Block.Dominates(b) || x.Block == b && position[x.ID] >= at) {
			err = fmt.Errorf("%s is not available to %s", x, v.describe())
		}
	}
	if v.Op == Phi && len(v.Args) != len(v.Block.Preds) {
		return fmt.Errorf("%s does not match its block's edges", v.describe())
	}
	for i, arg := range v.Args {
		if v.Op == Phi {
			reaches(arg, v.Block.Preds[i], math.MaxInt)
		} else {
			reaches(arg, v.Block, position[v.ID])
		}
		if (v.Op == Phi || v.Op >= Add && v.Op <= Xor) && arg.Kind != v.Kind {
			return fmt.Errorf("%s has the wrong kind for %s", arg, v.describe())
		}
	}
	v.Needed(0, func(x *Value) { reaches(x, v.Block, position[v.ID]) })
	if (v.Op.is(check) || v.Op == Trap) && !v.Restores || v.Op.Collects() && v.State == nil {
		return fmt.Errorf("%s lacks its state", v.describe())
	}
	return err
}

func (v *Value) String() string {
	if v.IsConst() {
		return fmt.Sprintf("%d%c", v.Aux, v.Kind)
	}
	return fmt.Sprintf("v%d", v.ID)
}

func (v *Value) describe() string {
	text := fmt.Sprintf("%s %c = %s %v", v, v.Kind, v.Op, v.Args)
	if v.Op == If || v.Op == Guard || v.Op == Test {
		text += " " + v.Cond.String()
	}
	if v.Aux != 0 {
		text += fmt.Sprint(" +", v.Aux)
	}
	if v.Class != nil {
		text += " " + v.Class.Name
	}
	if v.State != nil {
		code := v.State.Scope.Code
		text += fmt.Sprintf("  @ %s:%d", code.Method.Name, code.BCI(v.State.Scope.Index))
	}
	return text
}

func (f *Func) String() string {
	var text strings.Builder
	ids := func(blocks []*Block) (ids []int) {
		for _, b := range blocks {
			ids = append(ids, b.ID)
		}
		return ids
	}
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "b%d from %v to %v\n", b.ID, ids(b.Preds), ids(b.Succs))
		for _, v := range slices.Concat(b.Phis, b.Values) {
			fmt.Fprintf(&text, "    %s\n", v.describe())
		}
	}
	return text.String()
}
