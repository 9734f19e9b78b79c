package verifier

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// The type checker's errors go on, in HotSpot's layout, to the place, the reason,
// the frames that matter to it, and the method's code and tables.

// fail rejects the current instruction.
func (v *verifier) fail(message, reason string) { v.failAt(v.bci, message, reason, "") }

// failInFrame is fail for a reason that lies in the current frame.
func (v *verifier) failInFrame(message, reason string) {
	v.failAt(v.bci, message, reason, v.currentFrame())
}

// failAgainst rejects the current frame as the one that is declared at bci.
func (v *verifier) failAgainst(bci int, message, reason string) {
	v.failAt(bci, message, reason, v.currentFrame()+v.frameText("Stackmap", bci, *v.mapAt(bci)))
}

func (v *verifier) failAt(bci int, message, reason, frames string) {
	if v.inferring {
		v.throw(classfile.VerifyError, message)
	}
	op := "<invalid>"
	if bci < len(v.code) {
		if op = "<illegal>"; bytecode.Op(v.code[bci]) <= bytecode.JsrW {
			op = bytecode.Op(v.code[bci]).String()
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s\nException Details:\n  Location:\n    %s.%s%s @%d: %s\n  Reason:\n    %s\n%s",
		message, v.name(v.self), v.method.Name, v.method.Descriptor, bci, op, cmp.Or(reason, "Error exists in the bytecode"), frames)
	writeCode(&out, &v.method.Code)
	writeStackMaps(&out, v.method.Code.StackMapTable())
	v.throw(classfile.VerifyError, out.String())
}

func notAssignable(from, to string) string { return "Type " + from + " is not assignable to " + to }

// taken describes a type as that of the slot that was last popped.
func (v *verifier) taken(t vtype) string { return v.onStack(t, len(v.stack)) }

func (v *verifier) onStack(t vtype, i int) string {
	return fmt.Sprintf("%s (current frame, stack[%d])", v.describe(t), i)
}

func (v *verifier) inPool(t vtype, index int) string {
	return fmt.Sprintf("%s (constant pool %d)", v.describe(t), index)
}

// currentFrame still has the operands that the instruction has popped.
func (v *verifier) currentFrame() string {
	if v.inferring {
		return ""
	}
	f := v.frame
	f.stack = f.stack[:min(v.depth, cap(f.stack))]
	return v.frameText("Current", v.bci, f)
}

func (v *verifier) frameText(title string, bci int, f frame) string {
	flags := ""
	if f.thisUninitialized {
		flags = " flagThisUninit"
	}
	list := func(types []vtype) string {
		names := make([]string, len(types))
		for i, t := range types {
			names[i] = " " + v.describe(t)
		}
		return strings.Join(names, ",")
	}
	return fmt.Sprintf("  %s Frame:\n    bci: @%d\n    flags: {%s }\n    locals: {%s }\n    stack: {%s }\n",
		title, bci, flags, list(f.locals), list(f.stack))
}

func writeCode(out *strings.Builder, code *classfile.Code) {
	const perLine = 16
	out.WriteString("  Bytecode:\n")
	for start := 0; start < len(code.Bytes); start += perLine {
		var line string
		for i := start; i < min(start+perLine, len(code.Bytes)); i += 2 {
			line += fmt.Sprintf(" %x", code.Bytes[i:min(i+2, len(code.Bytes))])
		}
		fmt.Fprintf(out, "    %07x:%-40s\n", start, line)
	}
	if len(code.Handlers()) > 0 {
		out.WriteString("  Exception Handler Table:\n")
	}
	for _, h := range code.Handlers() {
		fmt.Fprintf(out, "    bci [%d, %d] => handler: %d\n", h.Start, h.End, h.Target)
	}
}

// writeStackMaps lists a table's frames as they are written, for as far as they are whole.
func writeStackMaps(out *strings.Builder, raw []byte) {
	if len(raw) == 0 {
		return
	}
	out.WriteString("  Stackmap Table:\n")
	r := tableReader{raw: raw}
	for n, bci := r.number(2), -1; n > 0; n-- {
		form, delta, rest := r.frame()
		if bci += 1 + delta; r.broken {
			return
		}
		fmt.Fprintf(out, "    %s(@%d%s)\n", form, bci, rest)
	}
}

// A tableReader reads a StackMapTable that may be malformed.
type tableReader struct {
	raw    []byte
	broken bool
}

func (r *tableReader) number(bytes int) (value int) {
	if r.broken = r.broken || len(r.raw) < bytes; r.broken {
		return 0
	}
	for _, b := range r.raw[:bytes] {
		value = value<<8 | int(b)
	}
	r.raw = r.raw[bytes:]
	return value
}

func (r *tableReader) frame() (form string, delta int, rest string) {
	tag := r.number(1)
	switch {
	case tag < oneItemFrame:
		return "same_frame", tag, ""
	case tag < reservedFrame:
		return "same_locals_1_stack_item_frame", tag - oneItemFrame, "," + r.types(1)
	case tag < oneItemExtendedFrame:
		r.broken = true
	}
	switch delta = r.number(2); {
	case tag == oneItemExtendedFrame:
		return "same_locals_1_stack_item_extended", delta, "," + r.types(1)
	case tag < sameExtendedFrame:
		return "chop_frame", delta, fmt.Sprint(",", sameExtendedFrame-tag)
	case tag == sameExtendedFrame:
		return "same_frame_extended", delta, ""
	case tag < fullFrame:
		return "append_frame", delta, "," + r.types(tag-sameExtendedFrame)
	}
	return "full_frame", delta, ",{" + r.types(r.number(2)) + "},{" + r.types(r.number(2)) + "}"
}

func (r *tableReader) types(n int) string {
	var names []string
	for ; n > 0 && !r.broken; n-- {
		switch tag := r.number(1); {
		case tag < objectItem:
			names = append(names, [...]string{"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis"}[tag])
		case tag == objectItem:
			names = append(names, fmt.Sprintf("Object[#%d]", r.number(2)))
		case tag == uninitializedItem:
			names = append(names, fmt.Sprintf("Uninitialized[#%d]", r.number(2)))
		default:
			names = append(names, fmt.Sprint("BAD:", tag))
		}
	}
	return strings.Join(names, ",")
}
