package reflect

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A ConstantPool object holds the Class object whose pool it reads.

const poolClass = "jdk/internal/reflect/ConstantPool"

var (
	methodTags = []classfile.Tag{classfile.TagMethodref, classfile.TagInterfaceMethodref}
	memberTags = append([]classfile.Tag{classfile.TagFieldref}, methodTags...)
)

var poolNatives = native.Class(poolClass,
	native.Leaf2("getSize0(Ljava/lang/Object;)I", func(l native.Leaf, _, mirror object.Ref) int32 {
		pool, _ := l.FromMirror(mirror).ReflectedPool()
		return int32(pool.Len())
	}),
	reader("getTagAt0", "B", func(e entry) (int8, error) { return int8(e.pool.Tag(e.index)), nil }),
	reader("getIntAt0", "I", func(e entry) (int32, error) { return e.value().Int(), nil }, classfile.TagInteger),
	reader("getLongAt0", "J", func(e entry) (int64, error) { return e.value().Long(), nil }, classfile.TagLong),
	reader("getFloatAt0", "F", func(e entry) (float32, error) { return e.value().Float(), nil }, classfile.TagFloat),
	reader("getDoubleAt0", "D", func(e entry) (float64, error) { return e.value().Double(), nil }, classfile.TagDouble),
	reader("getStringAt0", "Ljava/lang/String;", func(e entry) (native.Handle, error) {
		return e.t.Intern(e.pool.String(e.index))
	}, classfile.TagString),
	reader("getUTF8At0", "Ljava/lang/String;", func(e entry) (native.Handle, error) {
		return e.t.NewString(e.pool.Utf8(e.index))
	}, classfile.TagUtf8),
	reader("getClassAt0", "Ljava/lang/Class;", entry.class, classfile.TagClass),
	reader("getClassAtIfLoaded0", "Ljava/lang/Class;", ifLoaded(entry.class), classfile.TagClass),
	reader("getMethodAt0", "Ljava/lang/reflect/Member;", entry.member, methodTags...),
	reader("getMethodAtIfLoaded0", "Ljava/lang/reflect/Member;", ifLoaded(entry.member), methodTags...),
	reader("getFieldAt0", "Ljava/lang/reflect/Field;", entry.member, classfile.TagFieldref),
	reader("getFieldAtIfLoaded0", "Ljava/lang/reflect/Field;", ifLoaded(entry.member), classfile.TagFieldref),
	reader("getClassRefIndexAt0", "I", func(e entry) (int32, error) { return int32(e.classIndex()), nil }, memberTags...),
	reader("getNameAndTypeRefIndexAt0", "I", func(e entry) (int32, error) {
		return int32(e.pool.NameAndTypeIndex(e.index)), nil
	}, append([]classfile.Tag{classfile.TagInvokeDynamic}, memberTags...)...),
	reader("getMemberRefInfoAt0", "[Ljava/lang/String;", func(e entry) (native.Handle, error) {
		owner, name, descriptor := e.pool.Member(e.index)
		return e.t.NewStrings([]string{e.pool.ClassName(owner), name, descriptor})
	}, memberTags...),
	reader("getNameAndTypeRefInfoAt0", "[Ljava/lang/String;", func(e entry) (native.Handle, error) {
		name, descriptor := e.pool.NameAndType(e.index)
		return e.t.NewStrings([]string{name, descriptor})
	}, classfile.TagNameAndType),
)

func newConstantPool(t *native.Thread, c *class.Class) (native.Handle, error) {
	b := build(t, poolClass)
	b.set(library.PoolClass, t.Mirror(c).Value())
	return b.object, b.err
}

// checkEntry requires an index in range and, if tags are given, one of them.
func checkEntry(pool *classfile.Pool, index int32, tags ...classfile.Tag) error {
	if index <= 0 || int(index) >= pool.Len() {
		return illegalArgument("Constant pool index out of bounds")
	}
	if len(tags) > 0 && !slices.Contains(tags, pool.Tag(uint16(index))) {
		return illegalArgument("Wrong type at constant pool index")
	}
	return nil
}

// An entry is a checked index into a class's pool.
type entry struct {
	t     *native.Thread
	owner *class.Version
	pool  *classfile.Pool
	index uint16
}

func reader[R native.Safe](name, result string, read func(entry) (R, error), tags ...classfile.Tag) native.Method {
	return native.Func3(name+"(Ljava/lang/Object;I)"+result, func(t *native.Thread, _, mirror native.Handle, index int32) (none R, _ error) {
		pool, owner := t.FromMirror(mirror).ReflectedPool()
		if err := checkEntry(pool, index, tags...); err != nil {
			return none, err
		}
		return read(entry{t, owner, pool, uint16(index)})
	})
}

func (e entry) value() vm.Value { return vm.Value(e.pool.Bits(e.index)) }

// classIndex is that of the entry itself, or of the class of a member.
func (e entry) classIndex() uint16 {
	if index, _, _ := e.pool.Member(e.index); index != 0 {
		return index
	}
	return e.index
}

func (e entry) class() (native.Handle, error) { return poolMirror(e.t, e.owner, e.index) }

func (e entry) member() (native.Handle, error) {
	index, name, descriptor := e.pool.Member(e.index)
	c, err := e.t.Linking.ResolveClass(e.owner, index)
	if err != nil {
		return native.Null, err
	}
	noun := "method"
	if e.pool.Tag(e.index) == classfile.TagFieldref {
		noun = "field"
		if f := c.FindField(name, descriptor); f != nil {
			return NewField(e.t, f)
		}
	} else if m := c.FindMethod(name, descriptor); m != nil {
		return NewExecutable(e.t, m)
	}
	return native.Null, class.Errorf("RuntimeException", "Unable to look up %s in target class", noun)
}

func ifLoaded(read func(entry) (native.Handle, error)) func(entry) (native.Handle, error) {
	return func(e entry) (native.Handle, error) {
		if e.owner.Loader.Find(e.pool.ClassName(e.classIndex())) == nil {
			return native.Null, nil
		}
		return read(e)
	}
}
