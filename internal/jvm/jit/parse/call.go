package parse

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (a *activation) call(i ir.Instr) *ssa.Value {
	args, profile := a.inputs(), *a.code.Instrs[a.index].Profile()
	switch i.Op {
	case ir.SqrtD:
		return a.op(ssa.Sqrt, class.Double, args[0])
	case ir.CallStatic, ir.LinkToStatic:
	default:
		args[0] = a.nonNull(args[0])
	}
	switch i.Op {
	case ir.ClassOf:
		return a.classOf(args[0])
	case ir.CallDirect:
		if ch := a.chains[args[0]]; ch != nil {
			return a.link(ch, a.vm.Classes.MethodAt(class.Address(i.X)), args)
		}
		fallthrough
	case ir.CallStatic:
		return a.callBound(a.vm.Classes.MethodAt(class.Address(i.X)), args, int(profile.Counts[0]))
	case ir.CallVirtual:
		return a.callVirtual(a.vm.Classes.CallAt(class.Address(i.X)), args, profile)
	}
	return a.callHandle(i, args)
}

func (a *activation) classOf(x *ssa.Value) *ssa.Value {
	if x.Exact {
		return a.mirror(x.Type)
	}
	v := a.f.NewValue(ssa.ClassOf, class.Reference, a.op(ssa.TypeID, class.Int, x))
	v.NonNull, v.Exact, v.Type = true, true, a.Leaf.ClassOf(a.Leaf.Mirror(a.code.Method.Class))
	return a.add(v)
}

// callHandle parses the primitives of method handles. A constant handle costs nothing.
func (a *activation) callHandle(i ir.Instr, args []*ssa.Value) *ssa.Value {
	offsets := a.vm.Offsets()
	from, path := args[0], []uintptr{offsets.Form, offsets.Entry, offsets.Method}
	if i.Op != ir.InvokeBasic {
		from, path, args = args[len(args)-1], path[2:], args[:len(args)-1]
	}
	if obj := from.Object; obj != object.Null {
		for _, offset := range path {
			obj = a.Leaf.Load(obj, offset)
		}
		call := a.vm.Classes.CallAt(class.Address(a.Leaf.Read(obj, offsets.Target, class.Int)))
		m := call.Resolved
		switch {
		case m.IsPolymorphic(): // its descriptor does not say how many arguments it takes
			return a.emitCall(ssa.Call, a.f.Int(int64(call.Entry)), args)
		case !a.suits(m, args): // only the check of a handle's type keeps them alike, and the JDK's own code may skip it
			a.trap(ssa.Forced)
			return nil
		case i.Op == ir.LinkToVirtual:
			return a.callVirtual(call, args, ir.CallProfile{})
		}
		return a.callBound(m, args, hotCalls)
	}
	// The pin keeps the loads below whatever made the handle safe to read.
	from = a.op(ssa.Pin, class.Reference, from)
	for _, offset := range append(path, offsets.Target) {
		v := a.f.NewValue(ssa.Load, class.Reference, from)
		v.Aux, v.Memory = int64(offset), class.Reference
		from = a.add(v)
	}
	from.Kind, from.Memory = class.Int, class.Int
	if i.Op == ir.LinkToVirtual {
		return a.emitCall(ssa.CallVirtual, from, args)
	}
	return a.emitCall(ssa.Call, from, args)
}

// suits reports whether a method takes the kinds that the call in hand passes, and returns any that it expects.
func (a *activation) suits(m *class.Method, args []*ssa.Value) bool {
	traits, expected := m.Traits(), a.code.Result(a.index)
	isOfKind := func(v *ssa.Value, k class.Kind) bool { return v.Kind == k.Computational() }
	return len(args) >= len(traits.Params) && slices.EqualFunc(args[:len(traits.Params)], traits.Params, isOfKind) &&
		(expected == class.Void || expected == traits.Result.Computational())
}

func (a *activation) emitCall(op ssa.Op, entry *ssa.Value, args []*ssa.Value) *ssa.Value {
	v := a.safepoint(a.f.NewValue(op, a.code.Result(a.index), a.prepend(entry, args)...), ssa.Next)
	a.addLanding(v)
	return v
}

func (a *activation) prepend(first *ssa.Value, rest []*ssa.Value) []*ssa.Value {
	return append(append(a.lists.Make(1 + len(rest))[:0], first), rest...)
}

func (a *activation) entryOf(m *class.Method) *ssa.Value {
	a.f.DependOn(m.Class)
	return a.f.Int(int64(m.Entry))
}

// selected returns what a class runs for a call, or nil if that is an error.
func selected(c *class.Class, call class.Call) *class.Method {
	if c == nil || !c.IsSubtypeOf(call.Named) {
		return nil
	}
	m, _ := call.Target(c)
	return m
}

// callAny makes a call without a guess at its receiver.
func (a *activation) callAny(call class.Call, args []*ssa.Value, count int) *ssa.Value {
	if !call.IsBound() {
		a.f.DependOn(call.Named)
		v := a.emitCall(ssa.CallVirtual, a.f.Int(int64(call.Entry)), args)
		a.declareResult(v, call.Resolved)
		return v
	}
	receiver := a.check(a.withClass(ssa.CheckCast, class.Reference, call.Named, args[0]), ssa.Throwing)
	return a.callBound(call.Resolved, a.prepend(receiver, args[1:]), count)
}

func (a *activation) callVirtual(call class.Call, args []*ssa.Value, profile ir.CallProfile) *ssa.Value {
	receiver, total := args[0], int(profile.Counts[0])+int(profile.Counts[1])+int(profile.Others)
	if m := selected(receiver.Type, call); m != nil && (receiver.Exact || receiver.Type.IsArray()) {
		return a.callBound(m, args, total)
	}
	if m := a.soleTarget(call, receiver); m != nil {
		return a.callBound(m, args, total)
	}
	if c := a.guessClass(receiver); selected(c, call) != nil {
		args[0] = a.refine(receiver, a.checkClass(receiver, c))
		return a.callBound(selected(c, call), args, total)
	}
	var classes []*class.Class
	complete := profile.Others == 0
	for n, id := range profile.Receivers {
		if id == 0 {
			break
		}
		// Among many receivers, only one that makes most of the calls is worth a test.
		if c := a.vm.Classes.ByID(id); selected(c, call) != nil && (profile.Others == 0 || int(profile.Counts[n])*10 >= total*7) {
			classes = append(classes, c)
		} else {
			complete = false
		}
	}
	if profile.Others > 0 && len(classes) == 0 {
		classes = a.fewReceivers(call, profile)
	}
	if len(classes) == 1 && complete {
		args[0] = a.refine(receiver, a.checkClass(receiver, classes[0]))
		return a.callBound(selected(classes[0], call), args, total)
	} else if len(classes) == 0 {
		return a.callAny(call, args, total)
	}
	var results []edge
	frequency := a.block.Frequency
	a.block.Frequency /= float32(len(classes))
	a.dispatch(call, args, classes, complete, total/len(classes), &results)
	result := a.joinResults(results)
	if a.block != nil {
		a.block.Frequency = frequency
	}
	return result
}

// fewReceivers returns the classes for a frequent call that has seen too many for its profile, if in
// the whole program it has only a few: the nodes of a tree, say. A test for each beats a look-up.
func (a *activation) fewReceivers(call class.Call, profile ir.CallProfile) []*class.Class {
	const most = 5
	if _, budget := allowance(a.block.Frequency); a.block.Frequency < 0.4 || a.f.Parsed > budget/2 || profile.Others < warmCalls {
		return nil
	}
	if a.Thrifty {
		a.f.Stinted = true
		return nil
	}
	classes := slices.DeleteFunc(a.vm.Classes.Receivers(call, most), func(c *class.Class) bool {
		// A frame keeps alive the classes that it tests for, and this call may never have seen them.
		return selected(c, call) == nil || c.Unloadable && (c.Loader != a.code.Method.Class.Loader || c.Loader.Permanent)
	})
	count := func(c *class.Class) int {
		if i := slices.Index(profile.Receivers[:], c.ID); i >= 0 {
			return int(profile.Counts[i])
		}
		return int(profile.Others) / max(len(classes)-len(profile.Receivers), 1)
	}
	slices.SortStableFunc(classes, func(x, y *class.Class) int { return count(y) - count(x) })
	return classes
}

func (a *activation) checkClass(x *ssa.Value, c *class.Class) *ssa.Value {
	return a.check(a.withClass(ssa.CheckClass, class.Reference, c, x), ssa.Mispredicted)
}

// dispatch tests the receiver for each class in turn. If they are all that was
// seen, any other leaves for the interpreter.
func (a *activation) dispatch(call class.Call, args []*ssa.Value, classes []*class.Class, complete bool, count int, results *[]edge) {
	finish := func(result *ssa.Value) { *results = a.appendResult(*results, result) }
	callAs := func(receiver *ssa.Value) {
		finish(a.callBound(selected(classes[0], call), a.prepend(receiver, args[1:]), count))
	}
	switch {
	case len(classes) == 0:
		a.block.Unlikely = true
		finish(a.callAny(call, args, count))
	case len(classes) == 1 && complete:
		callAs(a.checkClass(args[0], classes[0]))
	default:
		a.branch(ssa.Ne, a.op(ssa.TypeID, class.Int, args[0]), a.f.Int(int64(classes[0].ID)), func(differs bool) {
			if differs {
				a.dispatch(call, args, classes[1:], complete, count, results)
			} else {
				callAs(a.add(a.withClass(ssa.Pin, class.Reference, classes[0], args[0])))
			}
		})
	}
}

// appendResult adds the current path of a call, unless it has ended.
func (a *activation) appendResult(results []edge, result *ssa.Value) []edge {
	if a.block == nil {
		return results
	}
	return a.edges.Append(results, edge{a.block, a.lists.Append(slices.Clip(a.registers), result)})
}

// joinResults merges the paths of a call, whose registers end in its result.
func (a *activation) joinResults(results []edge) *ssa.Value {
	if len(results) == 0 {
		a.block = nil
		return nil
	}
	live, frequency := bitset(a.words.Make(a.flow.words+1)), float32(0)
	a.flow.liveAcross(live[:a.flow.words], a.index)
	for _, e := range results { // each has had the frequency of the call
		frequency = max(frequency, e.block.Frequency)
	}
	if a.code.Result(a.index) != class.Void {
		live.add(uint16(a.flow.registers))
	}
	var registers []*ssa.Value
	a.block, registers = a.merge(results, live)
	a.registers, a.block.Frequency = registers[:a.flow.registers:a.flow.registers], frequency
	return registers[a.flow.registers]
}

// callBound calls exactly m, which has been called from here count times.
func (a *activation) callBound(m *class.Method, args []*ssa.Value, count int) *ssa.Value {
	args = args[:len(m.Traits().Params)] // a call site may offer an appendix that is not wanted
	// An intrinsic leaves its exceptions to the interpreter.
	if !a.expects(ir.Failed) && !a.expects(ir.Crossed) {
		if result, ok := a.intrinsic(m, args); ok {
			a.f.Assume(&m.Version.Latest)
			return result
		}
	}
	if code := a.vm.Code(m); code != nil && a.shouldInline(code, args, count) {
		return a.inline(code, args)
	}
	v := a.emitCall(ssa.Call, a.entryOf(m), args)
	a.declareResult(v, m)
	return v
}
