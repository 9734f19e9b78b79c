package classfile

import "math/bits"

// Flags outside these masks are reserved, and dropped.
const (
	accessMask     = Public | Private | Protected
	classFlagMask  = Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum
	innerFlagMask  = classFlagMask | Private | Protected | Static
	fieldFlagMask  = accessMask | Static | Final | Volatile | Transient | Synthetic | Enum
	methodFlagMask = accessMask | Static | Final | Synchronized | Bridge | Varargs | Native | Abstract | Strict | Synthetic
)

func (f Flags) hasAll(mask Flags) bool { return f&mask == mask }

func (f Flags) mixesAccess() bool { return bits.OnesCount16(uint16(f&accessMask)) > 1 }

// classFlags reads the flags of the class, or of one of its inner classes.
func (p *parser) classFlags(mask Flags) Flags {
	raw, major := Flags(p.u16()), p.file.Major
	if raw.Has(Module) && major >= Java9 {
		p.throw(NoClassDefError, "%s is not a class because access_flag ACC_MODULE is set", p.name())
	}
	f := raw & mask
	if f.Has(Interface) && major < Java6 {
		f |= Abstract // early compilers left it out
	}
	illegal := f.hasAll(Abstract | Final)
	if f.Has(Interface) {
		illegal = illegal || !f.Has(Abstract) || major >= Java5 && f.Has(Super|Enum)
	} else {
		illegal = illegal || major >= Java5 && f.Has(Annotation)
	}
	if illegal && !p.Trusted {
		p.failf("Illegal class modifiers in class %s: 0x%X", p.name(), f)
	}
	return f
}

func (p *parser) fieldFlags() Flags {
	f := Flags(p.u16()) & fieldFlagMask
	illegal := f.mixesAccess() || f.hasAll(Final|Volatile)
	if p.file.Flags.Has(Interface) {
		illegal = illegal || !f.hasAll(Public|Static|Final) || f.Has(Transient) || p.file.Major >= Java5 && f.Has(Enum)
	}
	if illegal && !p.Trusted {
		p.failf("Illegal field modifiers in class %s: 0x%X", p.name(), f)
	}
	return f
}

// methodFlags checks raw, and returns the flags that count.
func (p *parser) methodFlags(name string, raw Flags) Flags {
	f := raw & methodFlagMask
	switch {
	case name == "<clinit>" && p.file.Major < Java7:
		return Static
	case name == "<clinit>":
		if !f.Has(Static) {
			p.fail("Method <clinit> is not static")
		}
		return f & (Static | Strict)
	case p.Trusted:
	case !legalMethodFlags(p.file, name, f):
		p.failf("Method %s in class %s has illegal modifiers: 0x%X", name, p.name(), raw)
	case name == "<init>" && p.file.Flags.Has(Interface):
		p.failf("Interface cannot have a method named <init>, class file %s", p.name())
	}
	return f
}

func legalMethodFlags(file *File, name string, f Flags) bool {
	major := file.Major
	notWithAbstract := Final | Native | Private | Static
	if major >= Java5 {
		notWithAbstract |= Synchronized
		if major < Java17 {
			notWithAbstract |= Strict
		}
	}
	if f.Has(Abstract) && f.Has(notWithAbstract) {
		return false
	}
	switch inInterface := file.Flags.Has(Interface); {
	case inInterface && major >= Java8:
		return f.Has(Public) != f.Has(Private) && !f.Has(Protected|Native|Final|Synchronized)
	case inInterface:
		return f.hasAll(Public|Abstract) && (major < Java5 || !f.Has(Protected))
	case name == "<init>" && (f.Has(Static|Final|Synchronized|Native|Abstract) || major >= Java5 && f.Has(Bridge)):
		return false
	}
	return !f.mixesAccess()
}
