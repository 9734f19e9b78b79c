package jittest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
)

// A Graph is the compiler's graph with a name for each value.
//
// Its text is blocks apart by "|", numbered from 0 unless they start with "n:",
// and in each statements apart by ";":
//
//	s=Add x 1; If < s y -> 1 2 | 1: Store +12 p s; Return | 2: Trap @s
//
// "+12" is Aux, "@s" a value of the state, "Load.L" a kind other than the usual,
// and "#A" a class. Constants are 1, 1L and null. The parameters are there
// already: the ints x, y and n, the long l, the double d and the references p and q.
type Graph struct {
	*ssa.Func
	Names map[*ssa.Value]string
}

// ReadGraph builds a graph exactly as it is written. It panics on a bad text.
func ReadGraph(text string) Graph {
	r := &reader{Graph: Graph{ssa.NewFunc(), map[*ssa.Value]string{}}, values: map[string]*ssa.Value{}, classes: someClasses()}
	texts := strings.Split(text, "|")
	for range texts[1:] {
		r.Blocks = append(r.Blocks, r.NewBlock())
	}
	for i, param := range strings.Fields("x=Param.I y=Param.I n=Param.I l=Param.J d=Param.D p=Param.L q=Param.L") {
		r.statement(r.Blocks[0], fmt.Sprint(param, " +", i))
		r.Params++
	}
	for i, block := range texts {
		for statement := range strings.SplitSeq(strings.TrimPrefix(strings.TrimSpace(block), fmt.Sprint(i, ":")), ";") {
			r.statement(r.Blocks[i], statement)
		}
	}
	for _, bind := range r.later {
		bind()
	}
	return r.Graph
}

func someClasses() map[string]*class.Class {
	classes, root := map[string]*class.Class{}, &class.Class{Kind: class.Reference}
	for i, name := range []string{"A", "B", "[I"} {
		c := &class.Class{Name: name, Kind: class.Reference, Super: root}
		c.ID, c.Strength, classes[name] = object.TypeID(i+1), object.Strong, c
	}
	classes["[I"].Component = &class.Class{Kind: class.Int}
	return classes
}

type reader struct {
	Graph
	values  map[string]*ssa.Value
	classes map[string]*class.Class
	later   []func() // operands are bound last, since they may come further down
}

// named returns the operation or condition, up to last, that prints as a name.
func named[T interface {
	~uint8
	String() string
}](name string, last T) (T, bool) {
	for x := range last + 1 {
		if x.String() == name {
			return x, true
		}
	}
	return 0, false
}

func (r *reader) operand(word string) *ssa.Value {
	digits, long := strings.CutSuffix(word, "L")
	switch k, err := strconv.ParseInt(digits, 10, 64); {
	case word == "null":
		return r.Null()
	case err != nil:
		return r.values[word]
	case long:
		return r.Const(class.Long, k)
	default:
		return r.Int(k)
	}
}

func (r *reader) statement(b *ssa.Block, text string) {
	text, targets, _ := strings.Cut(text, "->")
	for target := range strings.FieldsSeq(targets) {
		b.Link(r.Blocks[jvmtest.Must(strconv.Atoi(target))])
	}
	words := strings.Fields(text)
	name, head, hasResult := strings.Cut(words[0], "=")
	if !hasResult {
		head = name
	}
	head, kind, _ := strings.Cut(head, ".")
	op, ok := named(head, ssa.Trap)
	if !ok {
		panic("no operation " + head)
	}
	v := r.NewValue(op, class.Void)
	args, state := r.attributes(v, words[1:])
	if v.Memory = class.Kind((kind + "I")[0]); hasResult {
		v.Kind, r.values[name], r.Names[v] = v.Memory.Computational(), v, name
	}
	if op == ssa.Load || op == ssa.Store { // a field of its own for each offset
		v.Touches = 1 << (v.Aux / 4)
	}
	if op == ssa.New || op == ssa.NewArray {
		v.Kind, v.NonNull, v.Exact, v.Type = class.Reference, true, true, v.Class
	} else if op >= ssa.Pin && op <= ssa.CheckClass && op != ssa.CheckBounds {
		v.Kind = class.Reference
	}
	if v.Restores = state != nil || op >= ssa.CheckNull && op <= ssa.Guard || op == ssa.Trap || op == ssa.LoopEntry; v.Restores || op.Collects() {
		v.State = r.NewState(nil, nil, nil)
	}
	r.later = append(r.later, func() {
		if v.Args = r.operands(args); state != nil {
			v.State.Values = r.operands(state)
		}
	})
	if v.Block = b; op == ssa.Phi {
		b.Phis = append(b.Phis, v)
	} else {
		b.Values = append(b.Values, v)
	}
}

// attributes sets what the words say of v, and returns the rest.
func (r *reader) attributes(v *ssa.Value, words []string) (args, state []string) {
	for _, word := range words {
		switch cond, isCond := named(word, ssa.Gt); {
		case isCond:
			v.Cond = cond
		case word == "volatile":
			v.Volatile = true
		case word[0] == '+':
			v.Aux = jvmtest.Must(strconv.ParseInt(word, 10, 64))
		case word[0] == '#':
			v.Class = r.classes[word[1:]]
		case word[0] == '@':
			state = append(state, word[1:])
		default:
			args = append(args, word)
		}
	}
	return args, state
}

func (r *reader) operands(words []string) (values []*ssa.Value) {
	for _, word := range words {
		if values = append(values, r.operand(word)); slices.Contains(values, nil) {
			panic("no value " + word)
		}
	}
	return values
}

// Name returns a value's name. One that has none becomes t1, t2 and so on.
func (g Graph) Name(v *ssa.Value) string {
	switch {
	case v.IsConst() && v.Kind == class.Reference:
		return "null"
	case v.IsConst() && v.Kind == class.Long:
		return fmt.Sprint(v.Aux, "L")
	case v.IsConst():
		return fmt.Sprint(v.Aux)
	}
	for n := 1; g.Names[v] == ""; n++ {
		name := fmt.Sprint("t", n)
		if !slices.Contains(slices.Collect(maps.Values(g.Names)), name) {
			g.Names[v] = name
		}
	}
	return g.Names[v]
}

// String writes the blocks in their order, without kinds or parameters. A removed
// object's content follows the state that names it, as in "o{x 0}".
func (g Graph) String() string {
	var blocks []string
	for _, b := range g.Blocks {
		var statements []string
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if v.Op != ssa.Param {
				statements = append(statements, g.statement(v))
			}
		}
		text := strings.Join(statements, "; ")
		if b.ID != 0 {
			text = fmt.Sprint(b.ID, ": ", text)
		}
		for i, s := range b.Succs {
			if i == 0 {
				text += " ->"
			}
			text += fmt.Sprint(" ", s.ID)
		}
		blocks = append(blocks, text)
	}
	return strings.Join(blocks, " | ")
}

func (g Graph) statement(v *ssa.Value) string {
	words := []string{v.Op.String()}
	if v.Kind != class.Void {
		words[0] = g.Name(v) + "=" + words[0]
	}
	addIf := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	names := func(prefix string, values []*ssa.Value) (list []string) {
		for _, x := range values {
			list = append(list, prefix+g.Name(x))
		}
		return list
	}
	addIf(v.Op == ssa.If || v.Op == ssa.Guard || v.Op == ssa.Test || v.Op == ssa.Select, v.Cond.String())
	addIf(v.Volatile, "volatile")
	addIf(v.Scale > 1, fmt.Sprint("*", v.Scale))
	addIf(v.Aux != 0, fmt.Sprint("+", v.Aux))
	if v.Class != nil {
		words = append(words, "#"+v.Class.Name)
	}
	words = append(words, names("", v.Args)...)
	addIf(v.Restores && v.Reason != ssa.Throwing && v.Op != ssa.LoopEntry, "("+v.Reason.String()+")")
	for s := v.State; s != nil && v.Restores; s = s.Caller {
		words = append(words, names("@", s.Values)...)
	}
	for _, w := range v.Virtuals {
		words = append(words, g.Name(w.Object)+"{"+strings.Join(names("", w.Values), " ")+"}")
	}
	return strings.Join(words, " ")
}
