// Package library declares the fields of the JDK's classes that Tenure reads or
// writes, and those that it adds to them. Nothing else looks one up by name, but for
// the constants that number the system properties.
//
// Invariants:
//
//  1. A class that lacks a field which every run may need is refused when it
//     is defined, so code that holds an instance finds the field.
//  2. A field that only some JDKs have says which. Code asks before it uses one,
//     unless it serves a native that only those JDKs have.
//
// A test holds the table against the JDK that it runs on.
package library

// A Field is a field that one class declares, or that several declare alike.
type Field struct {
	Name    string
	Classes []string
	// Optional says that some JDKs lack the field in some of the classes. Releases
	// then lists the supported ones that have it, unless that varies with the update.
	Optional bool
	Releases []int
	// ForTools says that only a recording or a tool reads it, so a program runs without.
	ForTools bool
	// Descriptor is set for a field that the VM adds.
	Descriptor string
}

// Added reports whether the VM adds the field, which reflection then does not show.
func (f *Field) Added() bool { return f.Descriptor != "" }

// byClass is filled as the table is initialised, and only read afterwards.
var byClass = map[string][]*Field{}

// FieldsOf returns the fields of a class, in the table's order.
func FieldsOf(class string) []*Field { return byClass[class] }

// All yields each class of the table with its fields.
func All(yield func(class string, fields []*Field) bool) {
	for class, fields := range byClass {
		if !yield(class, fields) {
			return
		}
	}
}

func field(name string, classes ...string) *Field {
	f := &Field{Name: name, Classes: classes}
	for _, class := range classes {
		byClass[class] = append(byClass[class], f)
	}
	return f
}

func (f *Field) only(releases ...int) *Field {
	f.Optional, f.Releases = true, releases
	return f
}

func (f *Field) sometimes() *Field { return f.only() }

func (f *Field) forTools() *Field {
	f.ForTools = true
	return f
}

// added declares a field of the VM's own. No class file can have its name, in which a dot is illegal.
func added(name, descriptor string, classes ...string) *Field {
	f := field("vm."+name, classes...)
	f.Descriptor = descriptor
	return f
}
