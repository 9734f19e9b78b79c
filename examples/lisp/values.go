package main

import (
	"io"
	"strconv"
	"strings"

	"github.com/tenure/tenure/heap"
)

// One rule keeps this program right: a Ref that is needed after anything that
// may allocate waits on the mutator's stack, and is read from there again.
type lisp struct {
	*heap.Mutator
	pair    *heap.Type // car, cdr
	closure *heap.Type // (parameters body...), environment
	symbol  *heap.Type // global value; index into names, whether it has a value
	integer *heap.Type // value
	builtin *heap.Type // index into builtins

	symbols map[string]*heap.Handle
	names   []string
	depth   int
	out     io.Writer
}

// empty is the empty list.
var empty heap.Ref

func newLisp(h *heap.Heap, out io.Writer) *lisp {
	l := &lisp{
		Mutator: h.NewMutator(), symbols: map[string]*heap.Handle{}, out: out,
		pair: h.Struct("pair", 2, 0), closure: h.Struct("closure", 2, 0), symbol: h.Struct("symbol", 1, 2),
		integer: h.Struct("integer", 0, 1), builtin: h.Struct("builtin", 0, 1),
	}
	for i, b := range builtins {
		l.Push(l.intern(b.name))
		value := l.box(l.builtin, int64(i))
		l.define(l.Pop(), value)
	}
	return l
}

func (l *lisp) make(t *heap.Type, refs ...heap.Ref) heap.Ref {
	r, err := l.New(t, refs...)
	if err != nil {
		panic(failure{err})
	}
	return r
}

func (l *lisp) box(t *heap.Type, n int64) heap.Ref {
	r := l.make(t)
	l.SetWord(r, 0, uint64(n))
	return r
}

func (l *lisp) intern(name string) heap.Ref {
	if l.symbols[name] == nil {
		l.symbols[name] = l.NewHandle(l.box(l.symbol, int64(len(l.names))))
		l.names = append(l.names, name)
	}
	return l.Get(l.symbols[name])
}

func (l *lisp) define(symbol, value heap.Ref) {
	l.Store(l.need(l.symbol, symbol), 0, value)
	l.SetWord(symbol, 1, 1)
}

func (l *lisp) is(t *heap.Type, r heap.Ref) bool { return r != empty && l.TypeOf(r) == t }

func (l *lisp) need(t *heap.Type, r heap.Ref) heap.Ref {
	if !l.is(t, r) {
		fail("%s is no %s", l.show(r), t.Name())
	}
	return r
}

func (l *lisp) car(r heap.Ref) heap.Ref { return l.Load(l.need(l.pair, r), 0) }
func (l *lisp) cdr(r heap.Ref) heap.Ref { return l.Load(l.need(l.pair, r), 1) }
func (l *lisp) int(r heap.Ref) int64    { return int64(l.Word(l.need(l.integer, r), 0)) }

// list pops the stack down to base, into a list.
func (l *lisp) list(base int) (list heap.Ref) {
	for l.Depth() > base {
		list = l.make(l.pair, l.Pop(), list)
	}
	return list
}

// nest guards Go's stack. The function that it returns undoes it.
func (l *lisp) nest() func() {
	if l.depth++; l.depth > 100_000 {
		fail("nested too deeply")
	}
	return func() { l.depth-- }
}

func (l *lisp) read(tokens *[]string) heap.Ref {
	defer l.nest()()
	if len(*tokens) == 0 || (*tokens)[0] == ")" {
		fail("unbalanced parentheses")
	}
	token, base := (*tokens)[0], l.Depth()
	switch *tokens = (*tokens)[1:]; token {
	case "'":
		l.Push(l.intern("quote"))
		l.Push(l.read(tokens))
		return l.list(base)
	case "(":
		for len(*tokens) == 0 || (*tokens)[0] != ")" {
			l.Push(l.read(tokens))
		}
		*tokens = (*tokens)[1:]
		return l.list(base)
	}
	if n, err := strconv.ParseInt(token, 10, 64); err == nil {
		return l.box(l.integer, n)
	}
	return l.intern(token)
}

func (l *lisp) show(r heap.Ref) string {
	defer l.nest()()
	switch {
	case l.is(l.integer, r):
		return strconv.FormatInt(l.int(r), 10)
	case l.is(l.symbol, r):
		return l.names[l.Word(r, 0)]
	case r != empty && !l.is(l.pair, r):
		return "#" + l.TypeOf(r).Name()
	}
	var parts []string
	for ; l.is(l.pair, r); r = l.cdr(r) {
		parts = append(parts, l.show(l.car(r)))
	}
	if r != empty {
		parts = append(parts, ".", l.show(r))
	}
	return "(" + strings.Join(parts, " ") + ")"
}
