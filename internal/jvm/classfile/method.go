package classfile

import "iter"

// Method is a declared method.
type Method struct {
	Flags            Flags
	attributes       uint32 // where its table of attributes starts in the file
	Name, Descriptor string
	Code             Code
}

// Code is the body of a method. Bytes is nil if the method is abstract or native.
type Code struct {
	MaxStack, MaxLocals uint16
	attributes          uint32 // as in Method; 0 without code
	Bytes               []byte
	handlers            *[]Handler // nil for most
	pool                *Pool
}

// Handlers is the exception table.
func (c *Code) Handlers() []Handler {
	if c.handlers == nil {
		return nil
	}
	return *c.handlers
}

// Handler is a row of the exception table. It covers [Start, End), and catches
// everything if CatchType is 0.
type Handler struct {
	Start, End, Target, CatchType uint16
}

// Parameter is a row of the MethodParameters attribute.
type Parameter struct {
	Name  uint16
	Flags Flags
}

// LocalVariable is a row of a LocalVariableTable. Its scope is [Start, Start+Length).
type LocalVariable struct {
	Start, Length, Name, Descriptor, Slot uint16
}

// attributes yields the body of each attribute with the given name in the table at offset.
func (p *Pool) attributes(offset uint32, name string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if offset == 0 {
			return
		}
		r := reader{data: p.data, pos: int(offset)}
		for range r.u16() {
			index := r.u16()
			if body := r.bytes(int(r.u32())); p.Utf8(index) == name && !yield(body) {
				return
			}
		}
	}
}

func (p *Pool) attribute(offset uint32, name string) []byte {
	for body := range p.attributes(offset, name) {
		return body
	}
	return nil
}

func (m *Method) attribute(name string) []byte { return m.Code.pool.attribute(m.attributes, name) }

// Signature is the method's generic signature, or "".
func (m *Method) Signature() string { return m.Code.pool.signature(m.attributes) }

func (p *Pool) signature(attributes uint32) string {
	if body := p.attribute(attributes, "Signature"); len(body) == 2 {
		return p.Utf8(u16(body))
	}
	return ""
}

// Annotations is the raw RuntimeVisibleAnnotations attribute, or nil.
func (m *Method) Annotations() []byte { return m.attribute("RuntimeVisibleAnnotations") }

// ParameterAnnotations is the raw RuntimeVisibleParameterAnnotations attribute, or nil.
func (m *Method) ParameterAnnotations() []byte {
	return m.attribute("RuntimeVisibleParameterAnnotations")
}

// TypeAnnotations is the raw RuntimeVisibleTypeAnnotations attribute, or nil.
func (m *Method) TypeAnnotations() []byte { return m.attribute("RuntimeVisibleTypeAnnotations") }

// AnnotationDefault is the raw AnnotationDefault attribute, or nil.
func (m *Method) AnnotationDefault() []byte { return m.attribute("AnnotationDefault") }

// Exceptions lists the Class entries of the throws clause.
func (m *Method) Exceptions() []uint16 {
	r := reader{data: m.attribute("Exceptions")}
	return r.indexes()
}

// Parameters reads the MethodParameters attribute, if there is one. Its indexes
// are unchecked: a bad one is reflection's to report.
func (m *Method) Parameters() ([]Parameter, bool) {
	r := reader{data: m.attribute("MethodParameters")}
	list := make([]Parameter, r.u8())
	for i := range list {
		list[i] = Parameter{Name: r.u16(), Flags: Flags(r.u16())}
	}
	return list, !r.short
}

// Line is the source line of the instruction at bci, or -1. Among entries that
// start at the same place, the first wins if that place is bci, else the last.
func (c *Code) Line(bci int) int {
	bestStart, bestLine := 0, -1
	for body := range c.pool.attributes(c.attributes, "LineNumberTable") {
		r := reader{data: body}
		for range r.count(4) {
			start, line := int(r.u16()), int(r.u16())
			if start == bci {
				return line
			}
			if start < bci && start >= bestStart {
				bestStart, bestLine = start, line
			}
		}
	}
	return bestLine
}

func (r *reader) localVariable() LocalVariable {
	return LocalVariable{Start: r.u16(), Length: r.u16(), Name: r.u16(), Descriptor: r.u16(), Slot: r.u16()}
}

// LocalVariables yields the rows of the method's local variable tables.
func (c *Code) LocalVariables() iter.Seq[LocalVariable] {
	return func(yield func(LocalVariable) bool) {
		for body := range c.pool.attributes(c.attributes, "LocalVariableTable") {
			r := reader{data: body}
			for range r.count(localVariableSize) {
				if !yield(r.localVariable()) {
					return
				}
			}
		}
	}
}

// LocalName is the name of the variable that is in scope in slot at bci.
func (c *Code) LocalName(slot, bci int) (string, bool) {
	for v := range c.LocalVariables() {
		if int(v.Slot) == slot && int(v.Start) <= bci && bci < int(v.Start)+int(v.Length) {
			return c.pool.Utf8(v.Name), true
		}
	}
	return "", false
}

// StackMapTable is the raw attribute of that name, or nil.
func (c *Code) StackMapTable() []byte { return c.pool.attribute(c.attributes, "StackMapTable") }
