package bytecode

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

const (
	// maxLinks is how many fields and arrays of a chain such as a.b[0].c are named.
	maxLinks = 5
	// maxTerms bounds a whole expression: indexes do not count as links, and can nest without end.
	maxTerms = 1000
)

// NullMessage words the NullPointerException that the instruction at bci has
// thrown, as HotSpot does (JEP 358), in modified UTF-8. It is "" if that
// instruction uses no reference, or calls a constructor: then the program made
// the exception itself.
func NullMessage(f *classfile.File, m *classfile.Method, bci int) string {
	in, err := Decode(m.Code.Bytes, bci)
	if err != nil {
		return ""
	}
	action := failedAction(&f.Pool, in)
	if action == "" {
		return ""
	}
	d := describer{origins: findOrigins(&f.Pool, &m.Code), method: m}
	takes, _ := in.slots(d.pool) // the lowest of these is the null
	_, source, ok := d.source(bci, takes-1)
	if !ok {
		return action
	}
	cause, ok := d.expression(bci, takes-1, maxLinks)
	switch {
	case !ok:
		return action
	case isCall(source.Op):
		return action + ` because the return value of "` + cause + `" is null`
	}
	return action + ` because "` + cause + `" is null`
}

func isCall(op Op) bool { return Invokevirtual <= op && op <= Invokeinterface }

func failedAction(pool *classfile.Pool, in Instruction) string {
	elements := [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}
	_, name, _ := pool.Member(uint16(in.Index))
	switch op := in.Op; {
	case Iaload <= op && op <= Saload:
		return "Cannot load from " + elements[op-Iaload] + " array"
	case Iastore <= op && op <= Sastore:
		return "Cannot store to " + elements[op-Iastore] + " array"
	case op == Arraylength:
		return "Cannot read the array length"
	case op == Athrow:
		return "Cannot throw exception"
	case op == Monitorenter:
		return "Cannot enter synchronized block"
	case op == Monitorexit:
		return "Cannot exit synchronized block"
	case op == Getfield:
		return `Cannot read field "` + name + `"`
	case op == Putfield:
		return `Cannot assign field "` + name + `"`
	case isCall(op) && op != Invokestatic && name != "<init>":
		return `Cannot invoke "` + methodName(pool, in.Index) + `"`
	}
	return ""
}

// memberName is Class.member, with the two commonest classes unqualified.
func memberName(pool *classfile.Pool, index int) string {
	class, name, _ := pool.Member(uint16(index))
	owner := strings.ReplaceAll(pool.ClassName(class), "/", ".")
	if owner == "java.lang.Object" || owner == "java.lang.String" {
		owner = strings.TrimPrefix(owner, "java.lang.")
	}
	return owner + "." + name
}

func methodName(pool *classfile.Pool, index int) string {
	_, _, descriptor := pool.Member(uint16(index))
	params, _ := classfile.SplitMethod(descriptor)
	for i, param := range params {
		params[i] = classfile.JavaName(param)
		// Here a prefix is enough, so StringBuilder loses its package too.
		if strings.HasPrefix(params[i], "java.lang.Object") || strings.HasPrefix(params[i], "java.lang.String") {
			params[i] = strings.TrimPrefix(params[i], "java.lang.")
		}
	}
	return memberName(pool, index) + "(" + strings.Join(params, ", ") + ")"
}

// A describer turns stack slots back into Java expressions.
type describer struct {
	*origins
	method *classfile.Method
	terms  int
}

// expression describes a slot, counted from the top, of the stack before bci.
func (d *describer) expression(bci, depth, links int) (string, bool) {
	at, in, ok := d.source(bci, depth)
	if d.terms++; !ok || links == 0 || d.terms > maxTerms {
		return "", false
	}
	switch in.Op {
	case Iload, Aload:
		return d.local(in.Index, at, d.states[bci].written), true
	case AconstNull:
		return "null", true
	case Sipush:
		return strconv.Itoa(int(in.Value)), true
	case Iaload, Aaload:
		array, ok := d.expression(at, 1, links-1)
		if !ok {
			array = "<array>"
		}
		index, ok := d.expression(at, 0, links)
		if !ok {
			index = "..."
		}
		return array + "[" + index + "]", true
	case Getstatic:
		return memberName(d.pool, in.Index), true
	case Getfield:
		_, name, _ := d.pool.Member(uint16(in.Index))
		if owner, ok := d.expression(at, 0, links-1); ok {
			return owner + "." + name, true
		}
		return name, true
	case Invokevirtual, Invokespecial, Invokestatic, Invokeinterface:
		return methodName(d.pool, in.Index), true
	}
	return "", false
}

// local names a variable. Without debugging tables, a slot that still holds its argument is named for that.
func (d *describer) local(slot, bci int, written uint64) string {
	if name, ok := d.method.Code.LocalName(slot, bci); ok {
		return name
	}
	if slot < 64 && written>>slot&1 == 0 {
		next := 0
		if !d.method.Flags.Has(classfile.Static) {
			if next++; slot == 0 {
				return "this"
			}
		}
		params, _ := classfile.SplitMethod(d.method.Descriptor)
		for i, param := range params {
			if next += classfile.Slots(param); slot < next {
				return fmt.Sprintf("<parameter%d>", i+1)
			}
		}
	}
	return fmt.Sprintf("<local%d>", slot)
}
