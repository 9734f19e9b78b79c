package classfile

import (
	"math"
	"strings"
)

const badPoolIndex = "Invalid constant pool index %d"

// constants finds where each entry of the pool starts, then checks the entries.
func (p *parser) constants() {
	n := int(p.u16())
	if n == 0 {
		p.fail("Illegal constant pool size %d", n)
	}
	p.pool.near = make([]uint16, n)
	for i := 1; i < n && !p.short; i++ {
		if i = p.plainConstants(i); i < n {
			i = p.constant(i)
		}
	}
	if p.Trusted {
		return
	}
	p.checked = make([]textUse, n)
	if p.short || p.moduleTag != 0 {
		return
	}
	for i := 1; i < n && p.err == nil; i++ {
		p.checkLinks(uint16(i))
	}
	for i := 1; i < n && p.err == nil; i++ {
		p.checkTexts(uint16(i))
	}
}

// plainSizes has the size of each entry that every version allows and that only takes its place.
var plainSizes = [256]uint8{
	TagInteger: 5, TagFloat: 5, TagClass: 3, TagString: 3, TagFieldref: 5, TagMethodref: 5, TagInterfaceMethodref: 5, TagNameAndType: 5,
}

// plainConstants passes over such entries and sound texts, from entry i on while they are near, and returns the first other.
func (p *parser) plainConstants(i int) int {
	data, offsets, pos := p.data[:min(len(p.data), math.MaxUint16)], p.pool.near, p.pos
	for ; i < len(offsets) && pos+3 <= len(data); i++ {
		end := pos + int(plainSizes[data[pos]])
		if Tag(data[pos]) == TagUtf8 {
			if end = pos + 3 + int(u16(data[pos+1:])); end <= len(data) && !p.Trusted && !isASCII(data[pos+3:end]) {
				break
			}
		}
		if end == pos || end > len(data) {
			break
		}
		offsets[i], pos = uint16(pos+1), end
	}
	p.pos = pos
	return i
}

// constant reads entry i, and returns the last index that it takes.
func (p *parser) constant(i int) int {
	tag := Tag(p.u8())
	start := p.pos
	if tag == TagUtf8 {
		p.bytes(int(p.u16()))
	} else {
		p.checkTag(tag)
		p.bytes(tag.Size())
	}
	if p.short {
		return i
	}
	p.pool.setOffset(i, start)
	switch tag {
	case TagUtf8:
		if !p.Trusted && !validUTF8(p.pool.Utf8(uint16(i)), p.file.Major < Java4) {
			p.fail("Illegal UTF8 string in constant pool")
		}
	case TagLong, TagDouble:
		if i++; i == p.pool.Len() {
			p.fail("Invalid constant pool entry %d", i-1)
		}
	case TagDynamic, TagInvokeDynamic:
		p.bootstraps = max(p.bootstraps, int(p.pool.operand(uint16(i), 0))+1)
	}
	return i
}

func (p *parser) checkTag(tag Tag) {
	switch major := p.file.Major; {
	case tag.Size() == 0, tag >= TagModule && major < Java9:
		p.fail("Unknown constant tag %d", tag)
	case tag >= TagModule:
		p.moduleTag = tag
	case tag >= TagMethodHandle && major < Java7, tag == TagDynamic && major < Java11:
		p.fail("Class file version does not support constant tag %d", tag)
	}
}

// checkLinks checks that entry i refers to entries of the right kinds.
func (p *parser) checkLinks(i uint16) {
	switch pool := p.pool; pool.Tag(i) {
	case TagClass, TagString, TagMethodType:
		p.expect(pool.operand(i, 0), TagUtf8, badPoolIndex)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		p.expect(pool.operand(i, 0), TagClass, badPoolIndex)
		p.expect(pool.operand(i, 2), TagNameAndType, badPoolIndex)
	case TagNameAndType:
		p.expect(pool.operand(i, 0), TagUtf8, badPoolIndex)
		p.expect(pool.operand(i, 2), TagUtf8, badPoolIndex)
	case TagDynamic, TagInvokeDynamic:
		p.expect(pool.operand(i, 2), TagNameAndType, badPoolIndex)
	case TagMethodHandle:
		p.checkHandleTarget(i)
	default:
	}
}

func (p *parser) checkHandleTarget(i uint16) {
	kind, member := p.pool.MethodHandle(i)
	tag := p.pool.Tag(member)
	var ok bool
	var wanted string
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		ok, wanted = tag == TagFieldref, "a field"
	case RefInvokeVirtual, RefNewInvokeSpecial:
		ok, wanted = tag == TagMethodref, "a method"
	case RefInvokeStatic, RefInvokeSpecial:
		ok, wanted = tag == TagMethodref || tag == TagInterfaceMethodref && p.file.Major >= Java8, "a method"
	case RefInvokeInterface:
		ok, wanted = tag == TagInterfaceMethodref, "an interface method"
	default:
		p.fail("Bad method handle kind at constant pool index %d", i)
	}
	if !ok {
		p.failf(badPoolIndex+" in class file %s (not %s)", member, p.name(), wanted)
	}
}

// A textUse is a set of roles in which a Utf8 entry has been checked.
type textUse uint8

const (
	asClassName textUse = 1 << iota
	asFieldName
	asMethodName
	asFieldDescriptor
	asMethodDescriptor
)

// first notes a use of a Utf8 entry, and reports whether it is the first of its kind.
// Many entries and members can share one long string, so each is checked once for each use.
func (p *parser) first(text uint16, use textUse) bool {
	if int(text) >= len(p.checked) || p.checked[text]&use != 0 {
		return false // a bad index has been refused
	}
	p.checked[text] |= use
	return true
}

// checkTexts checks the names and descriptors that entry i uses.
func (p *parser) checkTexts(i uint16) {
	switch pool := p.pool; pool.Tag(i) {
	case TagClass:
		if name := pool.ClassName(i); p.first(pool.operand(i, 0), asClassName) && !ValidClassName(name) {
			if strings.HasPrefix(name, "[") {
				p.checkTypesIn(name)
			}
			p.fail(`Illegal class name "%s"`, name)
		}
	case TagNameAndType:
		name, descriptor := pool.NameAndType(i)
		if name == "" || descriptor == "" {
			p.failf("Illegal zero length constant pool entry at %d in class %s", i, p.name())
			return
		}
		kind := fieldKind
		if descriptor[0] == '(' {
			kind = methodKind
		}
		p.checkMember(kind, pool.operand(i, 0), pool.operand(i, 2))
	case TagFieldref, TagDynamic:
		p.checkKind(fieldKind, pool.operand(i, 2))
	case TagMethodref:
		p.checkKind(methodKind, pool.operand(i, 2))
		if index := pool.operand(pool.operand(i, 2), 0); strings.HasPrefix(pool.Utf8(index), "<") && pool.Utf8(index) != "<init>" {
			p.fail("Bad method name at constant pool index %d", index)
		}
	case TagInterfaceMethodref, TagInvokeDynamic:
		p.checkKind(methodKind, pool.operand(i, 2))
	case TagMethodType:
		if p.first(pool.operand(i, 0), asMethodDescriptor) {
			p.checkDescriptor(methodKind, "", pool.MethodType(i))
		}
	case TagMethodHandle:
		p.checkHandleName(i)
	default:
	}
}

// checkKind checks that a NameAndType entry describes the right kind of member.
func (p *parser) checkKind(kind memberKind, nameAndType uint16) {
	if descriptor := p.pool.Utf8(p.pool.operand(nameAndType, 2)); strings.HasPrefix(descriptor, "(") != (kind == methodKind) {
		name, _ := p.pool.NameAndType(nameAndType)
		p.checkDescriptor(kind, name, descriptor)
	}
}

func (p *parser) checkHandleName(i uint16) {
	kind, member := p.pool.MethodHandle(i)
	_, name, _ := p.pool.Member(member)
	nameIndex := p.pool.operand(p.pool.operand(member, 2), 0)
	switch {
	case kind == RefNewInvokeSpecial && name != "<init>":
		p.fail("Bad constructor name at constant pool index %d", nameIndex)
	case kind >= RefInvokeVirtual && kind != RefNewInvokeSpecial && strings.HasPrefix(name, "<"):
		p.fail("Bad method name at constant pool index %d", nameIndex)
	}
}

// A memberKind is the use of a member's name.
type memberKind textUse

const (
	fieldKind  = memberKind(asFieldName)
	methodKind = memberKind(asMethodName)
)

func (k memberKind) String() string {
	if k == fieldKind {
		return "Field"
	}
	return "Method"
}

func (p *parser) checkName(kind memberKind, index uint16) {
	if !p.first(index, textUse(kind)) {
		return
	}
	name := p.pool.Utf8(index)
	if kind == fieldKind && !validFieldName(name) || kind == methodKind && !validMethodName(name) {
		p.failf(`Illegal %s name "%s" in class %s`, strings.ToLower(kind.String()), name, p.name())
	}
}

func (p *parser) checkDescriptor(kind memberKind, name, descriptor string) {
	var ok bool
	switch {
	case kind == fieldKind:
		ok = validFieldDescriptor(descriptor)
	case name == "<clinit>" && p.file.Major >= Java7:
		ok = descriptor == "()V"
	default:
		ok = validMethodDescriptor(descriptor) && (!strings.HasPrefix(name, "<") || strings.HasSuffix(descriptor, ")V"))
	}
	if !ok {
		p.checkTypesIn(descriptor)
		p.failf(`%s "%s" in class %s has illegal signature "%s"`, kind, name, p.name(), descriptor)
	}
}

// checkTypesIn fails for the two flaws of a descriptor that have messages of their own.
func (p *parser) checkTypesIn(descriptor string) {
	for rest := descriptor; rest != ""; {
		var first string
		first, rest = NextType(rest) // a parenthesis passes for a primitive
		element := strings.TrimLeft(first, "[")
		if len(first)-len(element) > MaxDimensions {
			p.fail("Array type descriptor has more than 255 dimensions")
		}
		name, ended := strings.CutSuffix(element, ";")
		if name, isClass := strings.CutPrefix(name, "L"); isClass && ended && !validBinaryName(name) && p.file.Major >= Java5 {
			p.fail("Class name is empty or contains illegal character in descriptor")
		}
	}
}

// checkMember checks a name and a descriptor.
func (p *parser) checkMember(kind memberKind, name, descriptor uint16) {
	if p.Trusted {
		return
	}
	p.checkName(kind, name)
	use := asFieldDescriptor
	if kind == methodKind {
		use = asMethodDescriptor
	}
	if p.first(descriptor, use) || kind == methodKind && strings.HasPrefix(p.pool.Utf8(name), "<") {
		p.checkDescriptor(kind, p.pool.Utf8(name), p.pool.Utf8(descriptor))
	}
}
