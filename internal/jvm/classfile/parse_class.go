package classfile

import "fmt"

// classAttributes reads the attributes that end the file. One that is newer
// than the file's version is skipped, like any unknown one.
func (p *parser) classAttributes() {
	f := p.file
	var seen attributeSet
	var g generics
	for range p.count(attributeSize) {
		name, length := p.attribute("Attribute name has bad constant pool index %d")
		end := p.pos + length
		if p.classAttribute(name, length) {
			p.once(&seen, name, "")
			// Early compilers got the length of InnerClasses wrong.
			if p.pos != end && (name != "InnerClasses" || f.Major >= Java5) {
				p.fail("%s", wrongLength(name, length))
			}
		} else if name == "Signature" && length != 2 && f.Major >= Java5 {
			p.fail("Wrong Signature attribute length %d", length)
		} else {
			p.sharedAttribute(&g, &seen, name, length, "")
		}
		p.skipTo(end)
	}
	f.Signature, f.Annotations, f.TypeAnnotations = g.signature, g.annotations, g.typeAnnotations
	switch {
	case p.bootstraps > 0 && f.Bootstraps == nil:
		p.fail("Missing BootstrapMethods attribute")
	case p.bootstraps > len(f.Bootstraps):
		p.fail("Short length on BootstrapMethods")
	}
}

func wrongLength(attribute string, length int) string {
	switch attribute {
	case "BootstrapMethods":
		return "Bad length on BootstrapMethods"
	case "Record":
		return "Record attribute has wrong length"
	case "EnclosingMethod":
		return fmt.Sprint("Wrong EnclosingMethod attribute length ", length)
	}
	return "Wrong " + attribute + " attribute length"
}

// classAttribute reads the body of an attribute, if it is one that only classes have.
func (p *parser) classAttribute(name string, length int) bool {
	switch f := p.file; {
	case length != 2 && (name == "SourceFile" || name == "NestHost" && f.Major >= Java11),
		length != 4 && name == "EnclosingMethod" && f.Major >= Java5:
		p.fail("%s", wrongLength(name, length))
	case name == "SourceFile":
		f.SourceFile = p.utf8("Invalid SourceFile attribute at constant pool index %d")
	case name == "SourceDebugExtension":
		p.bytes(length)
	case name == "InnerClasses":
		p.innerClasses()
	case name == "EnclosingMethod" && f.Major >= Java5:
		p.enclosingMethod()
	case name == "BootstrapMethods" && f.Major >= Java7:
		p.bootstrapMethods()
	case name == "NestHost" && f.Major >= Java11:
		if f.NestMembers != nil {
			p.fail("Conflicting NestMembers and NestHost attributes")
		}
		f.NestHost = p.index(TagClass, "Nest-host class_info_index %d has bad constant type")
	case name == "NestMembers" && f.Major >= Java11:
		if f.NestHost != 0 {
			p.fail("Conflicting NestHost and NestMembers attributes")
		}
		f.NestMembers = p.classList("Nest member class_info_index %d has bad constant type")
	case name == "Record" && f.Major >= Java16:
		p.record()
	case name == "PermittedSubclasses" && f.Major >= Java17:
		if f.Flags.Has(Final) {
			p.failf("PermittedSubclasses attribute in final class file %s", p.name())
		}
		f.PermittedSubclasses = p.classList("Permitted subclass class_info_index %d has bad constant type")
	default:
		return false
	}
	return true
}

func (p *parser) classList(complaint string) []uint16 {
	list := p.indexes()
	for _, i := range list {
		p.expect(i, TagClass, complaint)
	}
	return list
}

func (p *parser) innerClasses() {
	rows := make([]InnerClass, p.count(8))
	for i := range rows {
		c := &rows[i]
		c.Inner = p.index(TagClass, "inner_class_info_index %d has bad constant type")
		c.Outer = p.optionalIndex(TagClass, "outer_class_info_index %d has bad constant type")
		c.Name = p.optionalIndex(TagUtf8, "inner_name_index %d has bad constant type")
		c.Flags = p.classFlags(innerFlagMask)
		if c.Outer != 0 && !isClassName(p.pool.ClassName(c.Outer)) {
			p.fail("Outer class is an array class")
		}
		if c.Inner == c.Outer {
			p.fail("Class is both outer and inner class")
		}
	}
	if _, found := duplicate(p, rows, func(c *InnerClass) InnerClass { return *c }); found && p.file.Major >= Java5 {
		p.fail("Duplicate entry in InnerClasses attribute")
	}
	p.file.InnerClasses = rows
}

func (p *parser) enclosingMethod() {
	class, method := p.u16(), p.u16()
	if class == 0 {
		p.fail("Invalid class index in EnclosingMethod attribute")
	}
	if p.pool.Tag(class) != TagClass {
		p.fail("Invalid or out-of-bounds class index in EnclosingMethod attribute")
	}
	if method != 0 && p.pool.Tag(method) != TagNameAndType {
		p.fail("Invalid or out-of-bounds method index in EnclosingMethod attribute")
	}
	p.file.EnclosingClass, p.file.EnclosingMethod = class, method
}

func (p *parser) bootstrapMethods() {
	rows := make([]Bootstrap, p.count(4))
	for i := range rows {
		rows[i].Method = p.index(TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		rows[i].Args = p.indexes()
		for _, arg := range rows[i].Args {
			switch p.pool.Tag(arg) {
			case TagInteger, TagFloat, TagLong, TagDouble, TagClass, TagString, TagMethodHandle, TagMethodType, TagDynamic:
			default:
				p.fail("argument_index %d has bad constant type", arg)
			}
		}
	}
	p.file.Bootstraps = rows
}

func (p *parser) record() {
	rows := make([]Component, p.count(6))
	for i := 0; i < len(rows) && !p.short; i++ {
		c := &rows[i]
		var name, descriptor uint16
		name, c.Name = p.indexedUtf8("Invalid constant pool index %d for name in Record attribute")
		descriptor, c.Descriptor = p.indexedUtf8("Invalid constant pool index %d for descriptor in Record attribute")
		p.checkMember(fieldKind, name, descriptor)
		var seen attributeSet
		var g generics
		for range p.count(attributeSize) {
			name, length := p.attribute("Invalid Record attribute name index %d")
			end := p.pos + length
			p.sharedAttribute(&g, &seen, name, length, " for Record component")
			p.skipTo(end)
		}
		c.Signature, c.Annotations, c.TypeAnnotations = g.signature, g.annotations, g.typeAnnotations
	}
	p.file.IsRecord, p.file.Components = true, rows
}
