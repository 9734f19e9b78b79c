package ssa

import (
	"fmt"
	"slices"
	"strings"
)

func (v *Value) String() string {
	if v.IsConst() {
		return fmt.Sprintf("%d%c", v.Aux, v.Kind)
	}
	return fmt.Sprintf("v%d", v.ID)
}

func (v *Value) describe() string {
	text := fmt.Sprintf("%s %c = %s %v", v, v.Kind, v.Op, v.Args)
	if v.Op == If || v.Op == Guard || v.Op == Test || v.Op == Select {
		text += " " + v.Cond.String()
	}
	if v.Aux != 0 {
		text += fmt.Sprint(" +", v.Aux)
	}
	if v.Class != nil {
		text += " " + v.Class.Name
	}
	if v.Kernel != nil {
		text += v.Kernel.String()
	}
	if v.State != nil && v.State.Scope != nil {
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
