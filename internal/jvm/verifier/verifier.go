// Package verifier proves that a class's bytecode is type safe (JVMS 4.10), so
// that an engine need check only for null, bounds and casts.
//
// Each instruction is executed on a frame of types (step.go). A modern class
// declares the frame at every branch target, and one pass checks the code
// against those (check.go). For an older one the frames are inferred, by data
// flow to a fixed point (infer.go).
//
// Of code that passes, wherever it can be reached:
//
//  1. Control stays on the starts of instructions, and never leaves the code.
//  2. At each instruction, all paths agree on the depth of the stack and on which
//     operands are references. It is within MaxStack, and locals within MaxLocals.
//  3. Every operand has the type that its instruction expects, a long or double
//     is never split, and no object is used before its constructor has run.
//  4. The exception: a value of an interface type can be any object, so
//     invokeinterface must check its receiver.
//
// Classes are compared by name, and loaded only when names do not settle a
// question, as on HotSpot: programs depend on that to run without their
// optional libraries. Loader constraints make the names mean the same everywhere.
package verifier

import (
	"fmt"
	"strings"
	"sync"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// Hierarchy is the world as the class being verified sees it.
type Hierarchy interface {
	// Self is the class being verified.
	Self() Class
	// Load loads a class or interface, never an array, with Self's loader.
	Load(name string) (Class, error)
}

// Class is a loaded class or interface. Two values are equal if they are the same class.
type Class interface {
	// Name differs from the file's only for a hidden class.
	Name() string
	File() *classfile.File
	// Super is nil for java/lang/Object.
	Super() Class
	// SamePackage reports whether both classes are in one run-time package.
	SamePackage(other Class) bool
}

// A method can be made whose frames fill any memory, or take hours to compare.
// These limits, per method, are far above what 64 KiB of compiled code needs.
const (
	maxStoredSlots = 1 << 25
	maxWork        = 1 << 30
)

// Verify checks every method of f. The error is one from h, or a *classfile.Error.
func Verify(f *classfile.File, h Hierarchy) error {
	v := newVerifier(f, h)
	err := v.methods(f.Major < classfile.Java6)
	if err == nil {
		v.recycle()
		return nil
	}
	// In version 50 alone, stack maps may be missing or stale, though not malformed.
	if f.Major == classfile.Java6 && v.rejection != nil {
		second := &verifier{file: f, types: v.types} // an abort leaves the rest in disorder
		if err = second.methods(true); second.rejection != nil {
			second.rejection.Message = v.rejection.Message // HotSpot reports the first reason
		}
	}
	return err
}

type verifier struct {
	*types
	file      *classfile.File
	inferring bool
	rejection *classfile.Error // why the class failed, if another algorithm might pass it

	// The method in hand.
	method       *classfile.Method
	code         []byte
	result       vtype  // top for void
	starts       []bool // where instructions start, and the end of the code
	catches      []vtype
	stored, work int

	// The instruction in hand, and the frame before it.
	bci int
	frame
	depth int // of the stack before it, for messages
	// epoch changes whenever the locals do; handlerEpochs says which each handler has seen.
	epoch         int
	handlerEpochs []int

	losesOperand, secondPass bool // see [verifier.conflict]

	stackMaps // when checking
	inference // when inferring
}

// idle has verifiers for their memory, which would be much of a start's garbage.
var idle = sync.Pool{New: func() any { return &verifier{types: &types{byName: map[string]vtype{}}} }}

func newVerifier(f *classfile.File, h Hierarchy) *verifier {
	v := idle.Get().(*verifier)
	v.file = f
	v.start(f, h)
	return v
}

// recycle needs a verifier that was not aborted.
func (v *verifier) recycle() {
	v.clear()
	*v = verifier{
		types: v.types, starts: v.starts, catches: v.catches, handlerEpochs: v.handlerEpochs,
		frame: frame{locals: v.locals, stack: v.stack}, stackMaps: stackMaps{maps: v.maps, slots: v.slots},
	}
	idle.Put(v)
}

// An abort carries an error up to methods. Nearly every line of this package can fail.
type abort struct{ err error }

func (v *verifier) methods(inferring bool) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	v.inferring = inferring
	for i := range v.file.Methods {
		if m := &v.file.Methods[i]; m.Code.Bytes != nil {
			v.begin(m)
			if inferring {
				v.infer()
			} else if v.check(); v.losesOperand {
				v.secondPass = true
				v.begin(m)
				v.check()
			}
		}
	}
	return nil
}

// resized returns n zeros, in s if they fit.
func resized[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

// begin sets up the frame at a method's entry, and finds its instructions.
func (v *verifier) begin(m *classfile.Method) {
	v.method, v.code, v.bci, v.stored, v.work = m, m.Code.Bytes, 0, 0, 0
	v.frame = frame{locals: v.locals[:0], stack: v.stack[:0]}
	v.epoch++
	switch {
	case m.Flags.Has(classfile.Static):
	case m.Name == "<init>" && v.file.Super != "":
		v.locals, v.thisUninitialized = append(v.locals, uninitializedThis), true
	default:
		v.locals = append(v.locals, v.self)
	}
	s := v.parseSignature(m.Descriptor)
	for _, param := range s.params {
		v.locals = param.appendTo(v.locals)
	}
	v.result = s.result
	v.findInstructions()
}

func (v *verifier) findInstructions() {
	v.starts = resized(v.starts, len(v.code)+1)
	for code, bci := v.code, 0; bci < len(code); {
		v.starts[bci] = true
		if n := bytecode.Op(code[bci]).Length(); n != 0 && bci+n <= len(code) {
			bci += n
		} else {
			v.bci = bci
			bci = v.decode().Next
		}
	}
	v.starts[len(v.code)], v.bci = true, 0
}

func (v *verifier) isInstruction(bci int) bool { return 0 <= bci && bci < len(v.code) && v.starts[bci] }

func (v *verifier) decode() bytecode.Instruction {
	in, err := bytecode.Decode(v.code, v.bci)
	switch {
	case err == nil:
	case !v.inferring:
		v.fail("Bad instruction", "")
	case err == bytecode.ErrTruncated:
		v.fail(fmt.Sprint("Code stops in the middle of instruction  starting at offset ", v.bci), "")
	default:
		v.fail(fmt.Sprint("Illegal instruction found at offset ", v.bci), "")
	}
	return in
}

func (v *verifier) checkHandlers() {
	handlers := v.method.Code.Handlers()
	v.catches, v.handlerEpochs = v.catches[:0], resized(v.handlerEpochs, len(handlers))
	for _, h := range handlers {
		switch {
		case !v.starts[h.Start]:
			v.failTable(fmt.Sprint("Illegal exception table start_pc ", h.Start), "Illegal exception table range")
		case !v.starts[h.End]:
			v.failTable(fmt.Sprint("Illegal exception table end_pc ", h.End), "Illegal exception table range")
		case !v.starts[h.Target]:
			v.failTable(fmt.Sprint("Illegal exception table handler_pc ", h.Target), "Illegal exception table handler")
		}
		caught := throwable
		if h.CatchType != 0 {
			caught = v.classAt(h.CatchType)
		}
		if !v.assignable(caught, throwable) {
			v.bci = int(h.Target)
			v.fail(v.wording(fmt.Sprint("Catch type is not a subclass of Throwable in exception handler ", h.Target),
				"catch_type not a subclass of Throwable"), notAssignable(v.inPool(caught, int(h.CatchType)), v.describe(throwable)))
		}
		v.catches = append(v.catches, caught)
	}
}

// visitHandlers takes the frame to each handler of the current instruction
// that has not seen these locals yet.
func (v *verifier) visitHandlers() {
	v.spend(len(v.catches))
	for i, h := range v.method.Code.Handlers() {
		if int(h.Start) <= v.bci && v.bci < int(h.End) && v.handlerEpochs[i] != v.epoch {
			if v.method.Code.MaxStack == 0 {
				v.failOverflow()
			}
			v.handlerEpochs[i] = v.epoch
			stack, depth := v.stack, v.depth
			v.stack, v.depth = v.catches[i:i+1], 1
			if v.inferring {
				v.flow(int(h.Target))
			} else {
				v.checkJump(int(h.Target), true)
			}
			v.stack, v.depth = stack, depth
		}
	}
}

// spend accounts for work on n slots.
func (v *verifier) spend(n int) {
	if v.work += n; v.work > maxWork || v.stored > maxStoredSlots {
		v.fail("Method is too complex to verify", "")
	}
}

// reserve accounts for n slots that are kept until the method is done.
func (v *verifier) reserve(n int) {
	v.stored += n
	v.spend(n)
}

// wording picks a message: HotSpot has a verifier for each algorithm, and they share none.
func (v *verifier) wording(checking, inferring string) string {
	if v.inferring {
		return inferring
	}
	return checking
}

func (v *verifier) throw(class, message string) {
	if v.inferring {
		message = fmt.Sprintf("(class: %s, method: %s signature: %s) %s", v.name(v.self), v.method.Name, v.method.Descriptor, message)
	}
	v.rejection = &classfile.Error{Class: class, Message: message}
	panic(abort{v.rejection})
}

// reject is fail with a message for each algorithm, and no further reason.
func (v *verifier) reject(checking, inferring string) { v.fail(v.wording(checking, inferring), "") }

// failTable rejects the method's table of handlers, of variables or of frames.
func (v *verifier) failTable(checking, inferring string) {
	if v.inferring {
		v.throw(classfile.FormatError, inferring)
	}
	params, result := classfile.SplitMethod(v.method.Descriptor)
	for i, param := range params {
		params[i] = classfile.JavaName(param)
	}
	v.throw(classfile.FormatError, fmt.Sprintf("%s in method '%s %s.%s(%s)'", checking, classfile.JavaName(result),
		classfile.JavaName("L"+v.name(v.self)+";"), v.method.Name, strings.Join(params, ", ")))
}
