package vm

import (
	"os"

	"github.com/tenure/tenure/internal/gc/world"
)

// Config describes a VM, with a value for each part that reads one. Sizes are in
// bytes, and zero means the default. A VM keeps its own copy, which never changes.
type Config struct {
	JavaHome    string
	Heap        world.Config
	Classes     ClassConfig
	Threads     ThreadConfig
	OutOfMemory OutOfMemoryConfig
	Library     LibraryConfig
	Streams     Streams
	Hooks       Hooks
}

// ClassConfig governs loading and linking.
type ClassConfig struct {
	MetaspaceSize, MaxMetaspaceSize, CompressedClassSpaceSize uint64

	NoFinalization  bool
	NoVerify        bool
	NoLinkShortcuts bool // invokedynamic always takes the JDK's general path
	Preview         bool
}

// ThreadConfig bounds threads.
type ThreadConfig struct {
	StackSize uint64
	Max       int // that Java starts after boot, alive at once
}

// OutOfMemoryConfig says how the first OutOfMemoryError ends the VM, if it does.
type OutOfMemoryConfig struct{ Exit, Crash bool }

// LibraryConfig is what the natives tell the class library, or do for it.
type LibraryConfig struct {
	Properties []Property // a later one wins
	Arguments  []string   // the JVM's options as they were given
	// Flags, if not nil, is called once, with the heap's settings as they were resolved.
	Flags func(world.Config) []Flag

	Assertions       []Assertion // in order
	SystemAssertions bool

	DisableExplicitGC bool
	HandleSignals     bool
	PreferUTF8        bool // for file names and arguments in any locale, and for all text in the C locale
}

// Streams are the program's standard streams.
type Streams struct{ Stdin, Stdout, Stderr *os.File }

// AppendedProperty lists the folders and jars in which the boot loader looks last.
const AppendedProperty = "jdk.boot.class.path.append"

// A Property is a system property.
type Property struct{ Key, Value string }

// An Assertion turns assertions on or off for a class or a package; with no
// name, and not a package, it sets the default.
type Assertion struct {
	Name             string
	Package, Enabled bool
}

// A Flag is the final value of an -XX option.
type Flag struct {
	Name, Value string
	Toggle      bool // written with + or -
	Set         bool // on the command line
	Ergonomic   bool // computed from the machine or from other flags
}

// Property returns the value that the configuration gives a system property.
func (c LibraryConfig) Property(key string) (value string, ok bool) {
	for _, p := range c.Properties {
		if p.Key == key {
			value, ok = p.Value, true
		}
	}
	return value, ok
}

// JavaHome returns the folder of the JDK.
func (vm *VM) JavaHome() string { return vm.config.JavaHome }

// ClassConfig returns the settings for loading and linking.
func (vm *VM) ClassConfig() ClassConfig { return vm.config.Classes }

// Library returns the class library's settings.
func (vm *VM) Library() LibraryConfig { return vm.config.Library }

// Streams returns the standard streams.
func (vm *VM) Streams() Streams { return vm.config.Streams }

// Hooks returns what watches the VM.
func (vm *VM) Hooks() Hooks { return vm.config.Hooks }

// Flags returns the final values of the -XX options.
func (vm *VM) Flags() []Flag { return vm.flags }
