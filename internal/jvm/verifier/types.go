package verifier

import (
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A vtype is the type of one slot. Its low byte is a kind; the next counts an
// array's dimensions; the rest is an operand that depends on the kind.
type vtype uint64

const (
	top vtype = iota // unusable
	integer
	float
	long
	longHigh // the slot after a long
	double
	doubleHigh
	null
	reference // the operand is the class of the object or innermost element, in types.classes
	uninitializedThis
	uninitialized // the operand is the position of the new instruction
	returnAddress // the operand is the entry of the subroutine

	dimension    vtype = 1 << 8
	operandShift       = 16
)

// The classes that every table starts with. The primitives occur only as
// elements, and are in the order of newarray's operand.
const (
	booleanElement = reference | iota<<operandShift
	charElement
	floatElement
	doubleElement
	byteElement
	shortElement
	intElement
	longElement
	object
	throwable
	cloneable
	serializable
)

const primitiveLetters = "ZCFDBSIJ"

func (t vtype) kind() vtype            { return t & 0xff }
func (t vtype) dimensions() int        { return int(t >> 8 & 0xff) }
func (t vtype) operand() int           { return int(t >> operandShift) }
func (t vtype) with(operand int) vtype { return t | vtype(operand)<<operandShift }
func (t vtype) innermost() vtype       { return t &^ (0xff * dimension) }
func (t vtype) isArray() bool          { return t.dimensions() > 0 }
func (t vtype) isWide() bool           { return t == long || t == double }
func (t vtype) isHigh() bool           { return t == longHigh || t == doubleHigh }

// isObject reports whether t is null or an initialised object.
func (t vtype) isObject() bool { return t == null || t.kind() == reference }

// isPointer also admits objects that await their constructor.
func (t vtype) isPointer() bool { return null <= t.kind() && t.kind() <= uninitialized }

// objectDepth is how often a reference can be indexed and still give an object.
func (t vtype) objectDepth() int {
	if t.innermost() < object {
		return t.dimensions() - 1
	}
	return t.dimensions()
}

// appendTo appends the one or two slots of a value.
func (t vtype) appendTo(slots []vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t+1)
	}
	return append(slots, t)
}

// primitive is the type of a value with a one-letter descriptor; top for void.
func primitive(letter byte) vtype {
	switch letter {
	case 'V':
		return top
	case 'F':
		return float
	case 'J':
		return long
	case 'D':
		return double
	}
	return integer
}

// A signature is a parsed descriptor. That of a field has only a result.
type signature struct {
	params []vtype
	result vtype
}

type namedClass struct {
	name   string
	loaded Class // nil until it is needed
}

// types numbers the classes that one class file mentions, and relates them.
type types struct {
	hierarchy  Hierarchy
	pool       *classfile.Pool
	self       vtype
	classes    []namedClass
	byName     map[string]vtype
	resolved   []vtype // by pool index: a Class entry's type, or one more than a place in signatures or members
	signatures []signature
	members    []member
	params     []vtype // holds the parameters of signatures
}

// start makes t, which is new or has been cleared, the types of a class file.
func (t *types) start(f *classfile.File, h Hierarchy) {
	t.hierarchy, t.pool, t.resolved, t.classes = h, &f.Pool, resized(t.resolved, f.Pool.Len()), resized(t.classes, len(primitiveLetters))
	for _, name := range [...]string{"java/lang/Object", "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable"} {
		t.named(name)
	}
	t.self = t.named(h.Self().Name())
	t.classes[t.self.operand()].loaded = h.Self()
	t.resolved[f.ThisIndex] = t.self
}

// clear keeps the memory, and nothing of the class file or its VM.
func (t *types) clear() {
	clear(t.classes)
	clear(t.members)
	if clear(t.byName); len(t.classes) > manyClasses { // which would take long to clear each time
		t.byName = map[string]vtype{}
	}
	t.hierarchy, t.pool, t.signatures, t.members, t.params = nil, nil, t.signatures[:0], t.members[:0], t.params[:0]
}

const manyClasses = 400

func (t *types) add(c namedClass) vtype {
	t.classes = append(t.classes, c)
	return reference.with(len(t.classes) - 1)
}

// named is the type of a class or interface.
func (t *types) named(name string) vtype {
	found, ok := t.byName[name]
	if !ok {
		found = t.add(namedClass{name: name})
		t.byName[name] = found
	}
	return found
}

// parse is the type of a value with a field descriptor, or V.
func (t *types) parse(descriptor string) vtype {
	if len(descriptor) == 1 {
		return primitive(descriptor[0])
	}
	element := strings.TrimLeft(descriptor, "[")
	dimensions := vtype(len(descriptor)-len(element)) * dimension
	if len(element) == 1 {
		return reference.with(strings.IndexByte(primitiveLetters, element[0])) + dimensions
	}
	return t.named(element[1:len(element)-1]) + dimensions
}

func (t *types) parseSignature(descriptor string) signature {
	rest, isMethod := strings.CutPrefix(descriptor, "(")
	if !isMethod {
		return signature{result: t.parse(descriptor)}
	}
	start := len(t.params)
	for rest[0] != ')' {
		var param string
		param, rest = classfile.NextType(rest)
		t.params = append(t.params, t.parse(param))
	}
	return signature{t.params[start:], t.parse(rest[1:])}
}

// signatureAt is parseSignature for the descriptor of a member or of a dynamic entry.
func (t *types) signatureAt(index int) signature {
	text := t.pool.DescriptorIndex(uint16(index))
	if t.resolved[text] == 0 {
		t.signatures = append(t.signatures, t.parseSignature(t.pool.Utf8(text)))
		t.resolved[text] = vtype(len(t.signatures))
	}
	return t.signatures[t.resolved[text]-1]
}

// classAt is the type that a Class entry names.
func (t *types) classAt(index uint16) vtype {
	if t.resolved[index] == 0 {
		if name := t.pool.ClassName(index); name[0] == '[' {
			t.resolved[index] = t.parse(name)
		} else {
			t.resolved[index] = t.named(name)
		}
	}
	return t.resolved[index]
}

func (t *types) name(class vtype) string { return t.classes[class.operand()].name }

func (t *types) load(class vtype) Class {
	c := &t.classes[class.operand()]
	if c.loaded == nil {
		loaded, err := t.hierarchy.Load(c.name)
		if err != nil {
			panic(abort{err})
		}
		c.loaded = loaded
	}
	return c.loaded
}

func isInterface(c Class) bool { return c.File().Flags.Has(classfile.Interface) }

func isSubclass(c, of Class) bool {
	for c != nil && c != of {
		c = c.Super()
	}
	return c != nil
}

// assignable reports whether a value of one type can be used as another.
func (t *types) assignable(from, to vtype) bool {
	return from == to || to == top || t.widens(from, to)
}

func (t *types) widens(from, to vtype) bool {
	if to.kind() != reference || !from.isObject() {
		return false
	}
	if from == null {
		return true
	}
	depth := to.dimensions()
	if to.objectDepth() < depth || from.objectDepth() < depth {
		return false
	}
	from, to = from-vtype(depth)*dimension, to.innermost()
	switch {
	case to == object:
		return true
	case isInterface(t.load(to)):
		return !from.isArray() || to == cloneable || to == serializable
	}
	return !from.isArray() && isSubclass(t.load(from), t.load(to))
}

// join is the most exact type that covers two, or top.
func (t *types) join(old, other vtype) vtype {
	switch {
	case old == other:
		return old
	case !old.isObject() || !other.isObject():
		return top
	case other == null:
		return old
	case old == null:
		return other
	}
	depth := min(old.objectDepth(), other.objectDepth())
	dimensions := vtype(depth) * dimension
	if old.dimensions() > depth || other.dimensions() > depth {
		return object + dimensions
	}
	return t.joinClasses(old.innermost(), other.innermost()) + dimensions
}

func (t *types) joinClasses(a, b vtype) vtype {
	switch {
	case a == object || b == object:
		return object
	case isInterface(t.load(a)): // which covers every class
		return a
	case isInterface(t.load(b)):
		return b
	}
	common := t.load(a)
	for !isSubclass(t.load(b), common) {
		common = common.Super()
	}
	if common.Super() == nil {
		return object
	}
	if common == t.load(a) {
		return a
	}
	// Its name could mean another class to this loader, so it is entered as itself.
	for i, c := range t.classes {
		if c.loaded == common {
			return reference.with(i)
		}
	}
	return t.add(namedClass{common.Name(), common})
}

// describe names a type as HotSpot's messages do.
func (t *types) describe(v vtype) string {
	switch brackets := strings.Repeat("[", v.dimensions()); {
	case v.kind() == uninitialized:
		return fmt.Sprint("uninitialized ", v.operand())
	case v.kind() != reference:
		return [...]string{
			top: "top", integer: "integer", float: "float", long: "long", longHigh: "long_2nd", double: "double",
			doubleHigh: "double_2nd", null: "null", uninitializedThis: "uninitializedThis", returnAddress: "returnAddress",
		}[v.kind()]
	case v.innermost() < object:
		return fmt.Sprintf("'%s%c'", brackets, primitiveLetters[v.operand()])
	case v.isArray():
		return fmt.Sprintf("'%sL%s;'", brackets, t.name(v))
	}
	return "'" + t.name(v) + "'"
}
