package regalloc

import (
	"math/rand/v2"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A builder writes a structured program over a few variables.
type builder struct {
	*rand.Rand
	f     *ssa.Func
	block *ssa.Block
	vars  []*ssa.Value // of the kinds int, reference and double in turn
}

const intVar, referenceVar, varKinds = 0, 1, 3

func randomGraph(random *rand.Rand) *ssa.Func {
	g := &builder{Rand: random, f: ssa.NewFunc()}
	g.f.Has = func(op ssa.Op, _ class.Kind) bool { return op != ssa.Select } // which needs more registers than the machines have
	g.block, g.f.Params = g.f.Blocks[0], varKinds*(1+random.IntN(4))
	for i := range g.f.Params {
		g.vars = append(g.vars, g.add(ssa.Param, class.Kind("ILD"[i%varKinds])))
		g.vars[i].Aux = int64(i)
	}
	g.statements(3)
	g.restore(g.add(ssa.Trap, class.Void))
	return g.f
}

func (g *builder) add(op ssa.Op, kind class.Kind, args ...*ssa.Value) *ssa.Value {
	v := g.f.NewValue(op, kind, args...)
	if v.Block, g.block.Values = g.block, append(g.block.Values, v); op.Collects() {
		v.State = g.f.NewState(nil, nil, nil)
	}
	return v
}

// restore gives v a state with some of the variables.
func (g *builder) restore(v *ssa.Value) {
	v.Restores, v.State = true, g.f.NewState(nil, slices.DeleteFunc(slices.Clone(g.vars), func(*ssa.Value) bool { return g.IntN(3) == 0 }), nil)
}

// like returns a variable of the same kind as another.
func (g *builder) like(i int) int { return g.IntN(len(g.vars)/varKinds)*varKinds + i%varKinds }

func (g *builder) pick(like int) *ssa.Value { return g.vars[g.like(like)] }

func (g *builder) statements(depth int) {
	for range 1 + g.IntN(7) {
		i := g.IntN(len(g.vars))
		switch kind, choice := g.vars[i].Kind, g.IntN(11); {
		case choice == 0 && depth > 0:
			g.branch(depth - 1)
		case choice == 1 && depth > 0:
			g.loop(depth - 1)
		case choice == 2:
			call := g.add(ssa.Call, kind, g.f.Int(0), g.pick(0), g.pick(1), g.pick(2))
			if g.IntN(2) == 0 {
				g.restore(call)
			}
			g.vars[i] = call
		case choice == 3:
			g.add(ssa.Lock, class.Void, g.pick(referenceVar))
		case choice == 4:
			g.restore(g.add(ssa.Poll, class.Void))
		case choice == 5:
			g.vars[i] = g.f.Const(kind, 0)
		case choice <= 7:
			j := g.like(i)
			g.vars[i], g.vars[j] = g.vars[j], g.vars[i]
		case kind == class.Double:
			g.vars[i] = g.add(ssa.Add, kind, g.pick(i), g.pick(i))
		default:
			g.vars[i] = g.add(ssa.RawLoad, kind, g.pick(referenceVar), g.pick(intVar))
		}
	}
}

func (g *builder) fork() (yes, no *ssa.Block) {
	g.add(ssa.If, class.Void, g.add(ssa.LoadSite, class.Int), g.pick(intVar))
	yes, no = g.f.NewBlock(), g.f.NewBlock()
	g.block.Link(yes)
	g.block.Link(no)
	return yes, no
}

func (g *builder) jump(to *ssa.Block) {
	g.add(ssa.Goto, class.Void)
	g.block.Link(to)
}

func (g *builder) branch(depth int) {
	yes, no := g.fork()
	join, before := g.f.NewBlock(), slices.Clone(g.vars)
	g.block = yes
	g.statements(depth)
	g.jump(join)
	first := g.vars
	g.block, g.vars = no, before
	g.statements(depth)
	g.jump(join)
	for i := range g.vars {
		g.vars[i] = g.f.NewPhi(join, first[i], g.vars[i])
	}
	g.block = join
}

func (g *builder) loop(depth int) {
	header := g.f.NewBlock()
	g.restore(g.add(ssa.LoopEntry, class.Void))
	g.jump(header)
	for i, v := range g.vars {
		g.vars[i] = g.f.NewPhi(header, v)
	}
	g.block = header
	g.statements(depth)
	body, exit := g.fork()
	atExit := slices.Clone(g.vars)
	g.block = body
	g.statements(depth)
	g.jump(header)
	for i, phi := range header.Phis {
		phi.Args = append(phi.Args, g.vars[i])
	}
	g.block, g.vars = exit, atExit
}
