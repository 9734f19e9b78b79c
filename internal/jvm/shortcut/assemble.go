package shortcut

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// An assembler writes a final synthetic class that extends Object. It has no
// stack maps and no debugging tables.
type assembler struct {
	name            string
	interfaces      []uint16
	fields, methods table
	bootstraps      table
	pool            []byte
	entries         [][]byte // the parts of pool
	tooLong         bool     // some text does not fit in the pool
}

// A table is the rows of a counted list.
type table [][]byte

func (t table) bytes() []byte { return append(u2s(uint16(len(t))), slices.Concat(t...)...) }

func u2s(values ...uint16) []byte {
	out := make([]byte, 0, 16)
	for _, v := range values {
		out = binary.BigEndian.AppendUint16(out, v)
	}
	return out
}

func counted(values ...uint16) []byte { return append(u2s(uint16(len(values))), u2s(values...)...) }

func sized(body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

func newAssembler(name string) *assembler {
	return &assembler{name: name, pool: make([]byte, 0, 1024), entries: make([][]byte, 0, 40)}
}

func (a *assembler) constant(tag classfile.Tag, body []byte) uint16 {
	start := len(a.pool)
	a.pool = append(append(a.pool, byte(tag)), body...)
	return a.endEntry(start)
}

// endEntry returns the index of the entry that has just been written, which it takes back if the pool has its like.
func (a *assembler) endEntry(start int) uint16 {
	entry := a.pool[start:]
	if i := slices.IndexFunc(a.entries, func(known []byte) bool { return bytes.Equal(known, entry) }); i >= 0 {
		a.pool = a.pool[:start]
		return uint16(i + 1)
	}
	a.entries = append(a.entries, entry)
	return uint16(len(a.entries))
}

func (a *assembler) utf8(s string) uint16 {
	start := len(a.pool)
	a.tooLong = a.tooLong || len(s) > math.MaxUint16
	a.pool = append(append(a.pool, byte(classfile.TagUtf8), byte(len(s)>>8), byte(len(s))), s...)
	return a.endEntry(start)
}

func (a *assembler) class(name string) uint16 {
	return a.constant(classfile.TagClass, u2s(a.utf8(name)))
}

func (a *assembler) string(s string) uint16 { return a.constant(classfile.TagString, u2s(a.utf8(s))) }

func (a *assembler) nameAndType(name, descriptor string) uint16 {
	return a.constant(classfile.TagNameAndType, u2s(a.utf8(name), a.utf8(descriptor)))
}

func (a *assembler) member(tag classfile.Tag, m member) uint16 {
	return a.constant(tag, u2s(a.class(m.class), a.nameAndType(m.name, m.descriptor)))
}

func (a *assembler) attribute(name string, body []byte) []byte {
	return append(u2s(a.utf8(name)), sized(body)...)
}

func (a *assembler) row(flags classfile.Flags, name, descriptor string, attributes table) []byte {
	return append(u2s(uint16(flags), a.utf8(name), a.utf8(descriptor)), attributes.bytes()...)
}

func (a *assembler) field(flags classfile.Flags, name, descriptor string) {
	a.fields = append(a.fields, a.row(flags, name, descriptor, nil))
}

// method adds a method whose code, if it has any, body writes. The code has no
// locals but the parameters, and needs at most the given slots of stack.
func (a *assembler) method(flags classfile.Flags, name, descriptor string, stack int, body func(*code)) {
	var attributes table
	if body != nil {
		c := &code{assembler: a}
		body(c)
		locals, _ := classfile.MethodSlots(descriptor)
		if !flags.Has(classfile.Static) {
			locals++
		}
		const noHandlers, noAttributes = 0, 0
		attributes = table{a.attribute("Code", slices.Concat(u2s(uint16(stack), uint16(locals)), sized(c.text), u2s(noHandlers, noAttributes)))}
	}
	a.methods = append(a.methods, a.row(flags, name, descriptor, attributes))
}

// bytes returns the class file, or declines one that the format cannot hold.
func (a *assembler) bytes() ([]byte, error) {
	var attributes table
	if a.bootstraps != nil {
		attributes = table{a.attribute("BootstrapMethods", a.bootstraps.bytes())}
	}
	const flags = uint16(classfile.Super | classfile.Final | classfile.Synthetic)
	body := slices.Concat(u2s(flags, a.class(a.name), a.class("java/lang/Object")), counted(a.interfaces...),
		a.fields.bytes(), a.methods.bytes(), attributes.bytes())
	if a.tooLong {
		return nil, errDeclined
	}
	return slices.Concat(u2s(0xcafe, 0xbabe, 0, classfile.Java17, uint16(len(a.entries)+1)), a.pool, body), nil
}

// code is the bytecode of a method.
type code struct {
	*assembler
	text []byte
}

func (c *code) op(ops ...bytecode.Op) {
	for _, op := range ops {
		c.text = append(c.text, byte(op))
	}
}

func (c *code) opWith(op bytecode.Op, operands ...uint16) {
	c.op(op)
	c.text = append(c.text, u2s(operands...)...)
}

// typed returns the variant of an int bytecode, a load or a return, for a kind.
func typed(op bytecode.Op, k class.Kind) bytecode.Op {
	return op + bytecode.Op(strings.IndexByte("JFDLV", byte(k))+1)
}

// load pushes the parameter in a slot, and returns the slot of the next one.
func (c *code) load(k class.Kind, slot int) int {
	c.text = append(c.text, byte(typed(bytecode.Iload, k)), byte(slot))
	return slot + classfile.Slots(string(k))
}

func (c *code) push(n int) { c.opWith(bytecode.Sipush, uint16(n)) }

func (c *code) leave(k class.Kind) { c.op(typed(bytecode.Ireturn, k)) }

func (c *code) access(op bytecode.Op, field member) {
	c.opWith(op, c.member(classfile.TagFieldref, field))
}

func (c *code) call(op bytecode.Op, m member) { c.opWith(op, c.member(classfile.TagMethodref, m)) }

func (c *code) callInterface(op bytecode.Op, m member) {
	c.opWith(op, c.member(classfile.TagInterfaceMethodref, m))
	if op == bytecode.Invokeinterface {
		slots, _ := classfile.MethodSlots(m.descriptor)
		c.text = append(c.text, byte(1+slots), 0)
	}
}

func (c *code) callDynamic(bootstrap member, descriptor string, args ...uint16) {
	handle := c.constant(classfile.TagMethodHandle, append([]byte{classfile.RefInvokeStatic}, u2s(c.member(classfile.TagMethodref, bootstrap))...))
	site := c.constant(classfile.TagInvokeDynamic, u2s(uint16(len(c.bootstraps)), c.nameAndType(bootstrap.name, descriptor)))
	c.bootstraps = append(c.bootstraps, append(u2s(handle), counted(args...)...))
	c.opWith(bytecode.Invokedynamic, site, 0)
}

// returnUnless returns a boolean, unless the branch is taken.
func (c *code) returnUnless(branch bytecode.Op, result bool) {
	const overTheReturn = 5
	c.opWith(branch, overTheReturn)
	c.op(bytecode.Iconst0+bytecode.Op(vm.Bool(result)), bytecode.Ireturn)
}
