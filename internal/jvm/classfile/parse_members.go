package classfile

import (
	"cmp"
	"math"
	"strings"
)

const (
	memberSize        = 8 // of a field or method without attributes
	attributeSize     = 6 // of an empty attribute
	handlerSize       = 8
	localVariableSize = 10
	maxArgumentSlots  = 255
)

type memberKey struct{ name, descriptor string }

// attribute reads the header of an attribute.
func (p *parser) attribute(complaint string) (name string, length int) {
	return p.utf8(complaint), int(p.u32())
}

// skipTo moves to the end of an attribute.
func (p *parser) skipTo(end int) {
	if p.short || end > len(p.data) {
		p.stop()
	} else {
		p.pos = end
	}
}

// An attributeSet holds the attributes seen so far of those that a table may have only once.
type attributeSet struct {
	names [16]string // more than any table has kinds of them
	n     int
}

// once refuses a second attribute of a name. The owner completes the message.
func (p *parser) once(seen *attributeSet, name, owner string) {
	for _, earlier := range seen.names[:seen.n] {
		if earlier == name {
			p.fail("Multiple %s attributes%s", name, owner)
			return
		}
	}
	seen.names[seen.n] = name
	seen.n++
}

// generics are the attributes that classes, fields, methods and record components share.
type generics struct {
	signature                    string
	annotations, typeAnnotations []byte
}

// sharedAttribute reads the body of an attribute that is not particular to its owner.
func (p *parser) sharedAttribute(g *generics, seen *attributeSet, name string, length int, owner string) {
	if name == "Synthetic" || name == "Deprecated" {
		if length != 0 {
			p.fail("Invalid %s %s attribute length %d", name, cmp.Or(strings.TrimPrefix(owner, " for "), "classfile"), length)
		}
		return
	}
	if p.file.Major < Java5 {
		return
	}
	switch name {
	case "Signature":
		if length != 2 {
			p.fail("Invalid Signature attribute length %d", length)
		}
		g.signature = p.utf8("Invalid Signature attribute at constant pool index %d")
	case "RuntimeVisibleAnnotations":
		g.annotations = p.bytes(length)
	case "RuntimeVisibleTypeAnnotations":
		g.typeAnnotations = p.bytes(length)
	case "RuntimeInvisibleAnnotations", "RuntimeInvisibleTypeAnnotations":
	default:
		return
	}
	p.once(seen, name, owner)
}

func (p *parser) fields() {
	fields := make([]Field, p.count(memberSize))
	var seen attributeSet
	for i := 0; i < len(fields) && !p.short; i++ {
		seen.n = 0
		p.field(&fields[i], &seen)
	}
	if k, found := duplicate(p, fields, func(f *Field) memberKey { return memberKey{f.Name, f.Descriptor} }); found {
		p.fail(`Duplicate field name "%s" with signature "%s"`, k.name, dotted(k.descriptor))
	}
	p.file.Fields = fields
}

func (p *parser) field(f *Field, seen *attributeSet) {
	f.Flags = p.fieldFlags()
	var name, descriptor uint16
	name, f.Name = p.indexedUtf8("Invalid constant pool index %d for field name")
	descriptor, f.Descriptor = p.indexedUtf8("Invalid constant pool index %d for field signature")
	p.checkMember(fieldKind, name, descriptor)
	attributes := uint32(p.pos)
	var g generics
	for range p.count(attributeSize) {
		name, length := p.attribute("Invalid field attribute index %d")
		end := p.pos + length
		if name == "ConstantValue" && f.Flags.Has(Static) {
			p.constantValue(f, length)
		} else {
			p.sharedAttribute(&g, seen, name, length, " for field")
		}
		p.skipTo(end)
	}
	if g.signature != "" || g.annotations != nil || g.typeAnnotations != nil {
		f.attributes, f.pool = attributes, p.pool
	}
}

func (p *parser) constantValue(f *Field, length int) {
	if f.Constant != 0 {
		p.fail("Duplicate ConstantValue attribute")
	}
	if length != 2 {
		p.fail("Invalid ConstantValue field attribute length %d", length)
	}
	f.Constant = p.u16()
	var wanted Tag
	switch f.Descriptor {
	case "B", "C", "I", "S", "Z":
		wanted = TagInteger
	case "F":
		wanted = TagFloat
	case "J":
		wanted = TagLong
	case "D":
		wanted = TagDouble
	case "Ljava/lang/String;":
		wanted = TagString
	}
	switch tag := p.pool.Tag(f.Constant); {
	case tag == 0:
		p.fail("Bad initial value index %d in ConstantValue attribute", f.Constant)
	case tag == wanted:
	case len(f.Descriptor) == 1:
		p.fail("Inconsistent constant value type")
	default:
		p.fail("Bad string initial value")
	}
}

func (p *parser) methods() {
	methods := make([]Method, p.count(memberSize))
	var seen attributeSet
	for i := 0; i < len(methods) && !p.short; i++ {
		seen.n = 0
		p.method(&methods[i], &seen)
	}
	if k, found := duplicate(p, methods, func(m *Method) memberKey { return memberKey{m.Name, m.Descriptor} }); found {
		p.fail(`Duplicate method name "%s" with signature "%s"`, k.name, dotted(k.descriptor))
	}
	p.file.Methods = methods
}

func (p *parser) method(m *Method, seen *attributeSet) {
	flags := Flags(p.u16())
	var name, descriptor uint16
	name, m.Name = p.indexedUtf8("Illegal constant pool index %d for method name")
	descriptor, m.Descriptor = p.indexedUtf8("Illegal constant pool index %d for method signature")
	m.Flags = p.methodFlags(m.Name, flags)
	p.checkMember(methodKind, name, descriptor)
	m.Code.pool, m.attributes = p.pool, uint32(p.pos)
	var g generics
	for range p.count(attributeSize) {
		name, length := p.attribute("Invalid method attribute name index %d")
		end := p.pos + length
		switch name {
		case "Code":
			p.once(seen, name, "")
			p.code(m, end)
		case "Exceptions":
			p.once(seen, name, "")
			for range p.count(2) {
				p.index(TagClass, "Exception name has bad type at constant pool %d")
			}
			p.expectEnd(end, "Exceptions attribute has wrong length")
		case "MethodParameters":
			p.once(seen, name, "")
			if length != 1+4*int(p.u8()) {
				p.failf("Invalid MethodParameters method attribute length %d in class file", length)
			}
		case "AnnotationDefault", "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations":
			p.once(seen, name, " for method")
		default:
			p.sharedAttribute(&g, seen, name, length, " for method")
		}
		p.skipTo(end)
	}
	if m.Code.Bytes == nil && !m.Flags.Has(Native|Abstract) {
		p.fail("Absent Code attribute in method that is not native or abstract")
	}
	if !p.Trusted {
		p.checkArguments(m)
	}
}

func (p *parser) expectEnd(end int, complaint string) {
	if p.pos != end {
		p.fail("%s", complaint)
	}
}

func (p *parser) checkArguments(m *Method) {
	slots, _ := MethodSlots(m.Descriptor)
	if !m.Flags.Has(Static) {
		slots++
	}
	if slots > maxArgumentSlots {
		p.fail("Too many arguments in method signature")
	}
	if m.Code.Bytes != nil && slots > int(m.Code.MaxLocals) {
		p.fail("Arguments can't fit into locals")
	}
}

func (p *parser) code(m *Method, end int) {
	if m.Flags.Has(Native | Abstract) {
		p.fail("Code attribute in native or abstract methods")
	}
	c := &m.Code
	c.MaxStack, c.MaxLocals = p.u16(), p.u16()
	length := int(p.u32())
	if length == 0 || length > math.MaxUint16 {
		p.fail("Invalid method Code length %d", length)
	}
	c.Bytes = p.bytes(length)
	if n := p.count(handlerSize); n > 0 {
		c.handlers = new(make([]Handler, n))
		for i := range n {
			(*c.handlers)[i] = p.handler(length)
		}
	}
	c.attributes = uint32(p.pos)
	if p.Trusted && p.pos <= end {
		return // the accessors check what they read
	}
	p.codeAttributes(c)
	p.expectEnd(end, "Code segment has wrong length")
}

func (p *parser) handler(codeLength int) Handler {
	h := Handler{Start: p.u16(), End: p.u16(), Target: p.u16(), CatchType: p.u16()}
	switch {
	case h.Start >= h.End || int(h.End) > codeLength:
		p.fail("Illegal exception table range")
	case int(h.Target) >= codeLength:
		p.fail("Illegal exception table handler")
	case h.CatchType != 0 && p.pool.Tag(h.CatchType) != TagClass:
		p.fail("Catch type in exception table has bad constant type")
	}
	return h
}

func (p *parser) codeAttributes(c *Code) {
	var seen attributeSet
	p.locals = localRows{rows: p.locals.rows[:0]}
	for range p.count(attributeSize) {
		name, length := p.attribute("Invalid code attribute name index %d")
		end := p.pos + length
		switch {
		case name == "LineNumberTable":
			p.lineNumbers(c, length)
		case name == "LocalVariableTable":
			p.localVariables(c, name, length, inVariableTable)
		case name == "LocalVariableTypeTable" && p.file.Major >= Java5:
			p.localVariables(c, name, length, inTypeTable)
		case name == "StackMapTable" && p.file.Major >= Java6:
			p.once(&seen, name, "")
		}
		p.skipTo(end)
	}
	p.matchLocalTypes()
}

func (p *parser) lineNumbers(c *Code, length int) {
	n := int(p.u16())
	if length != 2+4*n {
		p.fail("LineNumberTable attribute has wrong length")
	}
	for ; n > 0 && !p.short; n-- {
		if start := p.u32() >> 16; int(start) >= len(c.Bytes) {
			p.fail("Invalid pc in LineNumberTable")
		}
	}
}
