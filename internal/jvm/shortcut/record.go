package shortcut

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A record is what ObjectMethods is told about a site.
type record struct {
	*site
	fields []member
}

// recordMethod makes the body of a record's equals, hashCode or toString.
func (s *site) recordMethod() (*class.Method, error) {
	r, err := s.readRecord()
	if err != nil {
		return nil, err
	}
	var body func(*code)
	switch this := "(" + s.caller.Descriptor(); s.name + s.descriptor {
	case "equals" + this + objectType + ")Z":
		body = r.equals
	case "hashCode" + this + ")I":
		body = r.hashCode
	case "toString" + this + ")" + stringType:
		if body, err = r.toString(); err != nil {
			return nil, err
		}
	default:
		return nil, errDeclined
	}
	a := newAssembler(s.caller.Name + "$$Record")
	a.method(classfile.Static, s.name, s.descriptor, 6+2*len(r.fields), body)
	c, err := s.defineNestmate(a)
	if err != nil {
		return nil, err
	}
	return &c.Methods[0], nil
}

// readRecord takes the caller's own instance fields, few enough for one concatenation.
func (s *site) readRecord() (r record, err error) {
	r.site = s
	if len(s.args) < 2 || s.caller.Hidden || s.pool.ClassName(s.args[0]) != s.caller.Name || s.pool.Tag(s.args[1]) != classfile.TagString {
		return r, errDeclined
	}
	slots := 0
	for _, getter := range s.args[2:] {
		refKind, index := s.pool.MethodHandle(getter)
		named := s.member(index)
		f := s.caller.FindField(named.name, named.descriptor)
		slots += classfile.Slots(named.descriptor)
		if refKind != classfile.RefGetField || named.class != s.caller.Name || f == nil || f.Class != s.caller || f.IsStatic() || slots > maxOperandSlots {
			return r, errDeclined
		}
		if _, err := s.t.Loading.TypeOf(s.caller, f.Descriptor); err != nil {
			return r, err
		}
		r.fields = append(r.fields, named)
	}
	return r, nil
}

// helper names the static method that handles a field: in its wrapper class, or in Objects.
func (r record) helper(f member, name string, operands int, result string) member {
	owner, operand := "java/util/Objects", objectType
	if k := class.KindOf(f.descriptor); k != class.Reference {
		owner, operand = r.t.VM().Wrapper(k).Name, f.descriptor
	}
	return member{owner, name, "(" + strings.Repeat(operand, operands) + ")" + result}
}

func get(c *code, f member) {
	c.op(bytecode.Aload0)
	c.access(bytecode.Getfield, f)
}

// equals compares the last field first, as the JDK does.
func (r record) equals(c *code) {
	self := c.class(r.caller.Name)
	c.op(bytecode.Aload0, bytecode.Aload1)
	c.returnUnless(bytecode.IfAcmpne, true)
	c.op(bytecode.Aload1)
	c.opWith(bytecode.Instanceof, self)
	c.returnUnless(bytecode.Ifne, false)
	for _, f := range slices.Backward(r.fields) {
		get(c, f)
		c.op(bytecode.Aload1)
		c.access(bytecode.Getfield, f)
		same := bytecode.Ifeq
		switch class.KindOf(f.descriptor) {
		case class.Reference:
			c.call(bytecode.Invokestatic, r.helper(f, "equals", 2, "Z"))
			same = bytecode.Ifne
		case class.Float, class.Double:
			c.call(bytecode.Invokestatic, r.helper(f, "compare", 2, "I"))
		case class.Long:
			c.op(bytecode.Lcmp)
		default:
			same = bytecode.IfIcmpeq
		}
		c.returnUnless(same, false)
	}
	c.op(bytecode.Iconst1, bytecode.Ireturn)
}

func (r record) hashCode(c *code) {
	const multiplier = 31
	c.op(bytecode.Iconst0)
	for _, f := range r.fields {
		c.push(multiplier)
		c.op(bytecode.Imul)
		get(c, f)
		if !strings.Contains("BCSI", f.descriptor) { // these are their own hashes
			c.call(bytecode.Invokestatic, r.helper(f, "hashCode", 1, "I"))
		}
		c.op(bytecode.Iadd)
	}
	c.op(bytecode.Ireturn)
}

// toString formats on JDK 17 and concatenates on later ones, as they do: the
// two allocate very different amounts.
func (r record) toString() (func(*code), error) {
	simpleName, err := r.t.CallMethod(r.t.Mirror(r.caller), "getSimpleName()"+stringType)
	if err != nil {
		return nil, err
	}
	objectMethods, err := r.t.Loading.BootClass(recordBootstrap.class)
	if err != nil {
		return nil, err
	}
	title, list := r.t.Symbol(simpleName.Handle()), r.pool.String(r.args[1])
	var names []string
	if list != "" {
		names = strings.Split(list, ";")
	}
	if len(names) != len(r.fields) || slices.Contains(names, "") || strings.ContainsAny(title+list, operandTag+constantTag) {
		return nil, errDeclined
	}
	pattern := func(hole string) string {
		parts := make([]string, len(names))
		for i, name := range names {
			parts[i] = name + "=" + hole
		}
		return title + "[" + strings.Join(parts, ", ") + "]"
	}
	if concatenates := objectMethods.MethodNamed("split") != nil; concatenates {
		return func(c *code) { r.concatenate(c, pattern(operandTag)) }, nil
	}
	return func(c *code) { r.format(c, pattern("%s")) }, nil
}

func (r record) concatenate(c *code, recipe string) {
	var operands string
	for _, f := range r.fields {
		get(c, f)
		operands += f.descriptor
	}
	if operands == "" {
		c.opWith(bytecode.LdcW, c.string(recipe))
	} else {
		c.callDynamic(concatBootstrap, "("+operands+")"+stringType, c.string(recipe))
	}
	c.op(bytecode.Areturn)
}

func (r record) format(c *code, format string) {
	c.opWith(bytecode.LdcW, c.string(format))
	c.push(len(r.fields))
	c.opWith(bytecode.Anewarray, c.class(stringClass))
	for i, f := range r.fields {
		c.op(bytecode.Dup)
		c.push(i)
		get(c, f)
		c.call(bytecode.Invokestatic, r.helper(f, "toString", 1, stringType))
		c.op(bytecode.Aastore)
	}
	c.call(bytecode.Invokestatic, member{stringClass, "format", "(" + stringType + "[" + objectType + ")" + stringType})
	c.op(bytecode.Areturn)
}
