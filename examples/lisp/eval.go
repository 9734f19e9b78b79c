package main

import (
	"fmt"

	"github.com/tenure/tenure/heap"
)

// eval evaluates an expression. An environment is a list of (symbol . value).
func (l *lisp) eval(expression, environment heap.Ref) heap.Ref {
	defer l.nest()()
	defer l.Truncate(l.Depth())
	x, env := l.Push(expression), l.Push(environment)
	operand := func(n int) heap.Ref {
		rest := l.At(x)
		for range n {
			rest = l.cdr(rest)
		}
		return l.car(rest)
	}
	for { // once for each tail call
		if l.is(l.symbol, l.At(x)) {
			return l.Load(l.find(l.At(x), l.At(env)))
		} else if !l.is(l.pair, l.At(x)) {
			return l.At(x)
		}
		form := ""
		if l.is(l.symbol, operand(0)) {
			form = l.names[l.Word(operand(0), 0)]
		}
		switch form {
		case "quote":
			return operand(1)
		case "lambda":
			return l.make(l.closure, l.cdr(l.At(x)), l.At(env))
		case "define":
			value := l.eval(operand(2), l.At(env))
			l.define(operand(1), value)
			return value
		case "set!":
			value := l.eval(operand(2), l.At(env))
			holder, field := l.find(l.need(l.symbol, operand(1)), l.At(env))
			l.Store(holder, field, value)
			return value
		case "if":
			if l.eval(operand(1), l.At(env)) != empty {
				l.SetAt(x, operand(2))
			} else {
				l.SetAt(x, operand(3))
			}
			continue
		}
		function := l.Depth() // the arguments follow it on the stack
		for ; l.At(x) != empty; l.SetAt(x, l.cdr(l.At(x))) {
			l.Push(l.eval(operand(0), l.At(env)))
		}
		if l.is(l.builtin, l.At(function)) {
			return l.callBuiltin(function)
		}
		l.bind(function, x, env)
		l.SetAt(x, l.cdr(l.Load(l.At(function), 0)))
		for l.Truncate(function); l.cdr(l.At(x)) != empty; l.SetAt(x, l.cdr(l.At(x))) {
			l.eval(operand(0), l.At(env))
		}
		l.SetAt(x, operand(0))
	}
}

// find returns the object and the field that hold a variable.
func (l *lisp) find(symbol, env heap.Ref) (holder heap.Ref, field int) {
	for ; env != empty; env = l.cdr(env) {
		if binding := l.car(env); l.car(binding) == symbol {
			return binding, 1
		}
	}
	if l.Word(symbol, 1) == 0 {
		fail("%s is not defined", l.show(symbol))
	}
	return symbol, 0
}

// bind makes the environment of a call. Its parameters are indexes into the stack.
func (l *lisp) bind(function, scratch, env int) {
	l.SetAt(scratch, l.car(l.Load(l.need(l.closure, l.At(function)), 0)))
	l.SetAt(env, l.Load(l.At(function), 1))
	argument := function + 1
	for ; argument < l.Depth() && l.At(scratch) != empty; argument++ {
		binding := l.make(l.pair, l.car(l.At(scratch)), l.At(argument))
		l.SetAt(env, l.make(l.pair, binding, l.At(env)))
		l.SetAt(scratch, l.cdr(l.At(scratch)))
	}
	if argument < l.Depth() || l.At(scratch) != empty {
		fail("wrong number of arguments")
	}
}

func (l *lisp) callBuiltin(function int) heap.Ref {
	b := builtins[l.Word(l.At(function), 0)]
	if l.Depth()-function-1 != b.arity {
		fail("%s takes %d arguments", b.name, b.arity)
	}
	return b.call(l, l.At(function+1), l.At(l.Depth()-1))
}

func (l *lisp) truth(holds bool) heap.Ref {
	if holds {
		return l.intern("t")
	}
	return empty
}

var builtins = []struct {
	name  string
	arity int
	call  func(l *lisp, a, b heap.Ref) heap.Ref
}{
	{"cons", 2, func(l *lisp, a, b heap.Ref) heap.Ref { return l.make(l.pair, a, b) }},
	{"car", 1, func(l *lisp, a, _ heap.Ref) heap.Ref { return l.car(a) }},
	{"cdr", 1, func(l *lisp, a, _ heap.Ref) heap.Ref { return l.cdr(a) }},
	{"+", 2, func(l *lisp, a, b heap.Ref) heap.Ref { return l.box(l.integer, l.int(a)+l.int(b)) }},
	{"-", 2, func(l *lisp, a, b heap.Ref) heap.Ref { return l.box(l.integer, l.int(a)-l.int(b)) }},
	{"*", 2, func(l *lisp, a, b heap.Ref) heap.Ref { return l.box(l.integer, l.int(a)*l.int(b)) }},
	{"mod", 2, func(l *lisp, a, b heap.Ref) heap.Ref {
		if l.int(b) == 0 {
			fail("division by zero")
		}
		return l.box(l.integer, l.int(a)%l.int(b))
	}},
	{"<", 2, func(l *lisp, a, b heap.Ref) heap.Ref { return l.truth(l.int(a) < l.int(b)) }},
	{"=", 2, func(l *lisp, a, b heap.Ref) heap.Ref { return l.truth(l.int(a) == l.int(b)) }},
	{"print", 1, func(l *lisp, a, _ heap.Ref) heap.Ref {
		if _, err := fmt.Fprintln(l.out, l.show(a)); err != nil {
			panic(failure{err})
		}
		return a
	}},
}
