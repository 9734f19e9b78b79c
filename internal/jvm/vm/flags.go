package vm

import "slices"

// Flags is the table of the -XX options. Its methods are safe for concurrent use.
type Flags interface {
	All() []Flag
	// Set changes a flag that is Writeable, with the world stopped. Its error is in HotSpot's words.
	Set(name, value string, by Origin) error
}

// A Flag is an -XX option with its present value.
type Flag struct {
	Name, Value string
	Kind        FlagKind
	Origin      Origin
	Writeable   bool
}

// FlagKind is the type of a flag's value.
type FlagKind uint8

// The kinds.
const (
	TextFlag   FlagKind = iota
	ToggleFlag          // written with + or -
	IntegerFlag
	DoubleFlag
)

// An Origin says where a flag's value came from, as -XX:+PrintFlagsFinal does.
type Origin string

// The origins.
const (
	ByDefault     Origin = ""
	ByCommandLine Origin = "command line"
	ByEnvironment Origin = "environment"
	ByFlagsFile   Origin = "config file"
	ByErgonomics  Origin = "ergonomic" // computed from the machine or from other flags
	ByManagement  Origin = "management"
	ByAttach      Origin = "attach"
)

// Flags returns the -XX options, in the order of their names.
func (vm *VM) Flags() []Flag {
	if table := vm.config.Library.Flags; table != nil {
		return table.All()
	}
	return nil
}

// Flag returns one of them.
func (vm *VM) Flag(name string) (f Flag, ok bool) {
	flags := vm.Flags()
	if i := slices.IndexFunc(flags, func(f Flag) bool { return f.Name == name }); i >= 0 {
		return flags[i], true
	}
	return f, false
}

// SetFlag changes a flag that [VM.Flag] has found Writeable.
func (t *Thread) SetFlag(name, value string, by Origin) (err error) {
	t.StopFor("SetFlag", func() { err = t.vm.config.Library.Flags.Set(name, value, by) })
	return err
}

// VerifyHeap checks the heap as -XX:+VerifyBeforeGC does, without a collection.
func (t *Thread) VerifyHeap() { t.stack.Mutator.Verify() }

// StopFor is [Thread.StopOthers] with a name for the log of safepoints.
func (t *Thread) StopFor(operation string, work func()) {
	t.StopOthers(func() {
		t.stack.Mutator.NamePause(operation)
		work()
	})
}
