package ssa

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func comparison(cond Cond, a, b *Value) key {
	if a.ID > b.ID {
		a, b, cond = b, a, cond.swapped()
	}
	return key{op: Guard, cond: cond, a: a.ID, b: b.ID}
}

func castOf(x *Value, c *class.Class) key { return key{op: CheckCast, a: x.ID, class: c.ID} }

// prove drops the checks and branches that a dominating one has decided. What
// relied on a check then uses the checked value itself, so nothing may move
// afterwards.
func (f *Func) prove() error {
	fs := f.noFacts()
	for _, b := range f.Blocks {
		if cond, x, y := b.condition(); x != nil {
			fs.add(comparison(cond, x, y), b, nil)
			if x.Op == InstanceOf && cond == Ne && y == f.Int(0) {
				fs.add(castOf(x.Args[0], x.Class), b, nil)
				fs.add(comparison(Ne, x.Args[0], f.Null()), b, nil)
			}
		}
		for i, v := range b.Values {
			if v.Op >= RawLoad && v.Op <= RawExchange && v.Args[0].NonNull {
				v.Aux = InObject
			}
			uncheck(v.Args)
			if v.Op == Pin || v.Op.is(check) && f.proves(fs, v) {
				v.replacement = v.Args[0]
			} else if v.Op == CheckNull || v.Op == CheckClass || v.Op == CheckCast {
				informCast(b.Values[max(i-castReach, 0) : i+1])
			}
		}
		if v := b.End(); v.Op == If && !v.Args[0].IsFloat() {
			for _, holds := range [...]bool{true, false} {
				if cond := v.Cond ^ Cond(vm.Bool(!holds)); v.Op == If && fs.hold(comparison(cond, v.Args[0], v.Args[1]), b) {
					f.foldBranch(b, holds)
				}
			}
		}
	}
	for _, s := range f.states {
		uncheck(s.Values)
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			uncheck(phi.Args)
		}
		for _, v := range b.Values {
			for _, virtual := range v.Virtuals {
				uncheck(virtual.Values)
			}
			if v.Op.is(yields) {
				v.Kind = class.Void
			} else if v.Op == Store || v.Op == StoreElement {
				dropNarrowing(v)
			}
		}
		compareDirectly(b.End())
	}
	return f.settle()
}

func uncheck(values []*Value) {
	for i, v := range values {
		values[i] = v.Unchecked()
	}
}

// proves reports whether a check must pass; if not, it holds from here on.
func (f *Func) proves(fs *facts, v *Value) bool {
	k := keyOf(v)
	switch x := v.Args[0]; v.Op {
	case CheckNull:
		if k = comparison(Ne, x, f.Null()); f.joinsNonNull(fs, x) {
			return true
		}
	case Guard:
		k = comparison(v.Cond, x, v.Args[1])
	case CheckCast:
		k, v.NonNull = castOf(x, v.Class), v.NonNull || fs.hold(comparison(Ne, x, f.Null()), v.Block)
	case CheckBounds:
		if fs.hold(comparison(Lt, x, v.Args[1]), v.Block) && (isNatural(x) || fs.hold(comparison(Ge, x, f.Int(0)), v.Block)) ||
			x.Op == And && x.Args[1].IsConst() && v.Args[1].IsConst() && 0 <= x.Args[1].Aux && x.Args[1].Aux < v.Args[1].Aux {
			return true
		}
	}
	if fs.hold(k, v.Block) {
		return true
	}
	fs.add(k, v.Block, nil)
	return false
}

// joinsNonNull reports whether a value is a phi to which no path brings null.
func (f *Func) joinsNonNull(fs *facts, phi *Value) bool {
	if phi.Op != Phi || phi.Block.IsHeader() {
		return false
	}
	for i, x := range phi.Args {
		if !x.NonNull && !fs.hold(comparison(Ne, x.Unchecked(), f.Null()), phi.Block.Preds[i]) {
			return false
		}
	}
	return true
}

// isNatural reports whether an int is never negative.
func isNatural(v *Value) bool {
	switch v.Op {
	case Const:
		return v.Aux >= 0
	case And:
		return v.Args[1].IsConst() && v.Args[1].Aux >= 0
	case Ushr:
		return v.Args[1].IsConst() && v.Args[1].Aux%32 != 0
	case Load, LoadElement, Narrow:
		return v.Memory == class.Char
	}
	return v.Op == Length
}
