package ssa

import "github.com/tenure/tenure/internal/jvm/class"

// reduction explains a phi of the header that is not a counter, or makes the vectorizer fail.
func (z *vectorizer) reduction(phi *Value) Reduction {
	standIn, next := z.lane(phi), z.merge(phi, 1)
	r := Reduction{Op: z.outermostOp(next), Start: z.node(Param, phi.Kind)}
	switch r.Op {
	case Add, Sub, Shl:
		r.Op = Add
	case Mul, And, Or, Xor, Min, Max:
	default:
		z.failed = true
	}
	switch z.failed = z.failed || z.carried[next] != standIn; {
	case z.failed:
	case r.Rounds():
		r.Factor, r.Term = 1, z.soleTerm(r.Op, standIn, next)
	default:
		r.Factor, r.Term = z.splitOff(r.Op, next)
		z.failed = z.failed || r.Factor == 0
	}
	return r
}

// outermostOp returns the last operation on a carried value that is not a choice.
func (z *vectorizer) outermostOp(v *Value) Op {
	if v.Op != Select {
		return v.Op
	}
	if op := z.outermostOp(v.Args[1]); op != Phi && z.carried[v.Args[1]] != nil {
		return op
	}
	return z.outermostOp(v.Args[2])
}

// soleTerm returns what v adds to a carried float, or multiplies it by. It fails at two, which may not be regrouped.
func (z *vectorizer) soleTerm(op Op, carried, v *Value) *Value {
	switch {
	case v == carried:
		return z.f.Const(v.Kind, Identity(op, v.Kind))
	case v.Op == Select:
		return z.choose(v.Args[0], z.soleTerm(op, carried, v.Args[1]), z.soleTerm(op, carried, v.Args[2]))
	case v.Op == op && v.Args[0] == carried && z.carried[v.Args[1]] == nil:
		return v.Args[1]
	case v.Op == op && v.Args[1] == carried && z.carried[v.Args[0]] == nil:
		return v.Args[0]
	case v.Op == Sub && op == Add && v.Args[0] == carried:
		return z.node(Neg, v.Kind, v.Args[1])
	}
	z.failed = true
	return v
}

// splitOff returns v as a multiple of the value that it carries, combined with a term that does not depend on that.
// The factor is 0 if it carries none, and above 1 only in a sum.
func (z *vectorizer) splitOff(op Op, v *Value) (factor int64, term *Value) {
	switch {
	case z.carried[v] == nil:
		return 0, v
	case z.carried[v] == v:
		return 1, z.f.Const(v.Kind, Identity(op, v.Kind))
	case v.Op == Select:
		factor, x := z.splitOff(op, v.Args[1])
		other, y := z.splitOff(op, v.Args[2])
		z.failed = z.failed || factor != other
		return factor, z.choose(v.Args[0], x, y)
	case len(v.Args) != 2:
		z.failed = true
		return 0, v
	}
	a, x := z.splitOff(op, v.Args[0])
	b, y := z.splitOff(op, v.Args[1])
	switch {
	case op == Add && (v.Op == Add || v.Op == Sub):
		factor = evaluate(v.Op, class.Long, a, b)
	case op == Add && (v.Op == Mul || v.Op == Shl) && v.Args[1].IsConst():
		factor = evaluate(v.Op, class.Long, a, v.Args[1].Aux)
	case v.Op == op && a+b == 1:
		factor = 1
	default:
		z.failed = true
	}
	if identity := z.f.Const(v.Kind, Identity(op, v.Kind)); v.Op == op && x == identity {
		return factor, y
	} else if v.Op == op && y == identity {
		return factor, x
	}
	return factor, z.node(v.Op, v.Kind, x, y)
}
