package classfile

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
)

// Options say how strictly to parse.
type Options struct {
	// Trusted skips the checks of names, descriptors, flags and debugging
	// tables, as HotSpot does for the JDK's own classes.
	Trusted bool
	// MaxMajor is the newest version that the class library supports; 0 sets no limit.
	MaxMajor uint16
	// Preview accepts files that use the preview features of MaxMajor.
	Preview bool
	// Name stands for the class in messages.
	Name string
}

const (
	magic        = 0xcafebabe
	previewMinor = 0xffff
	objectName   = "java/lang/Object"
)

// A parser keeps its first error and stops its reader, so every later step
// sees empty tables and falls through.
type parser struct {
	reader
	Options
	file *File
	pool *Pool
	err  *Error

	moduleTag  Tag       // a Module or Package entry: an error, but the flags have a better one
	bootstraps int       // how many bootstrap methods the pool needs
	checked    []textUse // by pool index
	locals     localRows
}

// Parse reads a class file. The result aliases data. Any error is an *Error.
func Parse(data []byte, o Options) (*File, error) {
	f := &File{Size: len(data), Pool: Pool{data: data}}
	p := parser{reader: reader{data: data}, Options: o, file: f, pool: &f.Pool}
	if len(data) > math.MaxInt32 {
		p.fail("More than 2 GiB")
	}
	p.header()
	p.constants()
	p.identity()
	p.interfaces()
	p.fields()
	p.methods()
	p.classAttributes()
	switch {
	case p.short:
		p.failf("Truncated class file")
	case p.left() > 0:
		p.failf("Extra bytes at the end of class file %s", p.name())
	case f.Flags.Has(Interface) && f.Super != objectName:
		p.fail("Interfaces must have java.lang.Object as superclass")
	case f.Name == objectName && len(f.Interfaces) > 0:
		p.fail("java.lang.Object cannot implement an interface")
	}
	if p.err != nil {
		return nil, p.err
	}
	return f, nil
}

func (p *parser) name() string { return cmp.Or(p.Name, p.file.Name, "<Unknown>") }

// throw records an error, unless it only follows from an earlier one or from a short read.
func (p *parser) throw(class, format string, args ...any) {
	switch {
	case p.err != nil:
	case p.short:
		p.err = &Error{FormatError, "Truncated class file"}
	default:
		p.err = &Error{class, fmt.Sprintf(format, args...)}
	}
	p.stop()
}

func (p *parser) failf(format string, args ...any) { p.throw(FormatError, format, args...) }

// fail is failf with the ending that most messages share.
func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.failf("%s in class file %s", fmt.Sprintf(format, args...), p.name())
	}
}

// index reads a pool index that must name an entry with the tag. The complaint takes the index.
func (p *parser) index(tag Tag, complaint string) uint16 {
	return p.expect(p.u16(), tag, complaint)
}

// optionalIndex is index where 0 is allowed.
func (p *parser) optionalIndex(tag Tag, complaint string) uint16 {
	if i := p.u16(); i != 0 {
		return p.expect(i, tag, complaint)
	}
	return 0
}

func (p *parser) expect(i uint16, tag Tag, complaint string) uint16 {
	if p.pool.Tag(i) != tag {
		p.fail(complaint, i)
	}
	return i
}

func (p *parser) utf8(complaint string) string {
	_, text := p.indexedUtf8(complaint)
	return text
}

func (p *parser) indexedUtf8(complaint string) (index uint16, text string) {
	index = p.u16()
	if text = p.pool.Utf8(index); text == "" {
		p.expect(index, TagUtf8, complaint)
	}
	return index, text
}

func (p *parser) header() {
	if p.left() < 8 {
		p.stop()
	}
	if m := p.u32(); m != magic {
		p.fail("Incompatible magic value %d", m)
	}
	minor, major := p.u16(), p.u16()
	p.file.Minor, p.file.Major = minor, major
	newest := cmp.Or(p.MaxMajor, major)
	const subject = "%s (class file version %d.%d) was compiled with "
	switch {
	case major < Java1:
		p.throw(VersionError, subject+"an invalid major version", p.name(), major, minor)
	case major > newest:
		p.throw(VersionError, "%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", p.name(), major, minor, newest)
	case major < Java12 || minor == 0:
	case minor != previewMinor:
		p.throw(VersionError, subject+"an invalid non-zero minor version", p.name(), major, minor)
	case major != newest:
		p.throw(VersionError, subject+"preview features that are unsupported. This version of the Java Runtime "+
			"only recognizes preview features for class file version %d.%d", p.name(), major, minor, newest, previewMinor)
	case !p.Preview:
		p.throw(VersionError, "Preview features are not enabled for %s (class file version %d.%d). "+
			"Try running with '--enable-preview'", p.name(), major, minor)
	}
}

// identity reads the flags, the name and the superclass.
func (p *parser) identity() {
	f := p.file
	f.Flags = p.classFlags(classFlagMask)
	if p.moduleTag != 0 {
		p.fail("Unknown constant tag %d", p.moduleTag)
	}
	f.ThisIndex = p.index(TagClass, "Invalid this class index %d in constant pool")
	if f.Name = p.pool.ClassName(f.ThisIndex); !isClassName(f.Name) {
		p.fail("Bad class name")
	}
	super := p.u16()
	if super == 0 && f.Name == objectName {
		return
	}
	if f.Super = p.pool.ClassName(p.expect(super, TagClass, "Invalid superclass index %d")); !isClassName(f.Super) {
		p.fail("Bad superclass name")
	}
}

// isClassName tells the name of a class or interface from that of an array.
func isClassName(name string) bool { return name != "" && name[0] != '[' }

func (p *parser) interfaces() {
	names := make([]string, p.count(2))
	for i := range names {
		names[i] = p.pool.ClassName(p.index(TagClass, "Interface name has bad constant pool index %d"))
		if !isClassName(names[i]) {
			p.fail("Bad interface name")
		}
	}
	if name, found := duplicate(p, names, func(s *string) string { return *s }); found {
		p.fail(`Duplicate interface name "%s"`, name)
	}
	p.file.Interfaces = names
}

// duplicate finds a key that two items share, in a file that is to be checked.
func duplicate[T any, K comparable](p *parser, items []T, key func(*T) K) (k K, found bool) {
	if p.Trusted || len(items) < 2 {
		return k, false
	}
	// A hash table of places in items, from 1, which is at most half full.
	var few [256]uint16
	size := 2 << bits.Len(uint(len(items)))
	seen := slices.Grow(few[:0], size)[:size]
	for i := range items {
		k = key(&items[i])
		slot := int(maphash.Comparable(seed, k) & uint64(size-1))
		for ; seen[slot] != 0; slot = (slot + 1) & (size - 1) {
			if key(&items[seen[slot]-1]) == k {
				return k, true
			}
		}
		seen[slot] = uint16(i + 1)
	}
	return k, false
}

// seed differs from run to run, so that no file can be made whose keys collide.
var seed = maphash.MakeSeed()
