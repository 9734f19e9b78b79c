// Package intrinsic lists the JDK's methods that Tenure runs in a way of its own,
// and which engine does. An engine knows such a method by its [ID], never by name.
//
// Invariants:
//
//  1. An intrinsic does what the method's bytecode or native does. An engine may
//     decline a call before it changes anything.
//  2. Only classes of the boot loader have any.
//  3. A method whose bytecode an agent has changed has none, unless it is [Intrinsic.Essential].
package intrinsic

// An ID names one job, which several methods may share.
type ID uint8

// Engines is a set of the parts that have code for an intrinsic.
type Engines uint8

// The engines.
const (
	Instruction Engines = 1 << iota // one instruction of register code, in jvm/interp
	Graph                           // operations in the compiler's graph, in jit/parse
	Routine                         // machine code written by hand, in each back end
	Go                              // a native that also stands in for bytecode
)

// An Intrinsic is a line of the table. An empty Descriptor stands for every
// overload, and an empty Name for each method that has no earlier line.
type Intrinsic struct {
	ID                      ID
	By                      Engines
	Class, Name, Descriptor string
}

// Essential reports whether the VM needs more of a method than its bytecode says:
// a barrier, a fence, or a field of the VM's own.
func (i Intrinsic) Essential() bool {
	return i.ID == Referent || i.ID == ReachabilityFence || i.ID == Fence || i.Name == "getSigners" || i.Name == "setSigners"
}

// In reports whether a class of the boot loader has any.
func In(class string) bool { return byClass[class] != nil }

var byClass = func() map[string][]Intrinsic {
	classes := map[string][]Intrinsic{}
	for _, i := range table {
		classes[i.Class] = append(classes[i.Class], i)
	}
	return classes
}()

// Of returns the line for a method of the boot loader, or the zero value.
func Of(class, name, descriptor string) Intrinsic {
	for _, i := range byClass[class] {
		if (i.Name == name || i.Name == "") && (i.Descriptor == descriptor || i.Descriptor == "") {
			return i
		}
	}
	return Intrinsic{}
}

// For returns the lines that an engine has code for.
func For(engine Engines) (lines []Intrinsic) {
	for _, i := range table {
		if i.By&engine != 0 {
			lines = append(lines, i)
		}
	}
	return lines
}
