package vm

import (
	"os"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/platform/files"
)

// Config describes a VM, with a value for each part that reads one. Sizes are in
// bytes, and zero means the default. A VM keeps its own copy, which never changes.
type Config struct {
	JavaHome    string
	Mount       *files.Mount // nil if all files are the system's
	Heap        world.Config
	Classes     ClassConfig
	Threads     ThreadConfig
	Calls       CallConfig
	OutOfMemory OutOfMemoryConfig
	Library     LibraryConfig
	Streams     Streams
	Hooks       Hooks
	NativeCode  NativeCode // nil if the VM cannot run C
}

// ClassConfig governs loading and linking.
type ClassConfig struct {
	Metaspace  class.MetaspaceConfig
	Contention *class.Contention

	NoFinalization   bool
	NoVerify         bool
	VerifyLibrary    bool // verify the JDK's classes too, once it has booted
	NoLinkShortcuts  bool // invokedynamic always takes the JDK's general path
	Preview          bool
	NoCompactStrings bool // every String is UTF-16
	NoSharing        bool // classes count as they do on HotSpot without its shared archive
}

// ThreadConfig bounds threads.
type ThreadConfig struct {
	StackSize uint64
	Max       int // that Java starts after boot, alive at once

	TraceDepth int  // the most frames in a throwable's stack trace; negative for no limit
	NoTraces   bool // throwables have none
	ShowHidden bool // traces include the frames of lambdas' and handles' hidden methods
}

// CallConfig governs the calls of a host.
type CallConfig struct {
	Grace    time.Duration // for a cancelled one to unwind
	Budget   uint64        // that each may allocate, or 0 for no limit
	Governor *Governor     // may be nil
}

// OutOfMemoryConfig says what the first OutOfMemoryError does.
type OutOfMemoryConfig struct {
	Exit, Crash bool
	// Report, if not nil, runs before those two, with the world stopped.
	Report func(message string)
}

// LibraryConfig is what the natives tell the class library, or do for it.
type LibraryConfig struct {
	Properties []Property // a later one wins
	Arguments  []string   // the JVM's options as they were given
	Flags      Flags      // may be nil

	Assertions       []Assertion // in order
	SystemAssertions bool

	SegmentedCodeCache bool // the beans show three pools of code
	DisableExplicitGC  bool
	HandleSignals      bool
	PreferUTF8         bool // for file names and arguments in any locale, and for all text in the C locale
}

// Streams are the program's standard streams.
type Streams struct{ Stdin, Stdout, Stderr *os.File }

// AppendedProperty lists the folders and jars in which the boot loader looks last.
const AppendedProperty = "jdk.boot.class.path.append"

// PatchProperty, with a number from 0, gives a module, = and the folders and jars that patch it.
const PatchProperty = "jdk.module.patch."

// A Property is a system property.
type Property struct{ Key, Value string }

// An Assertion turns assertions on or off for a class or a package; with no
// name, and not a package, it sets the default.
type Assertion struct {
	Name             string
	Package, Enabled bool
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

// Mount returns the files that only this VM sees, or nil.
func (vm *VM) Mount() *files.Mount { return vm.config.Mount }

// ClassConfig returns the settings for loading and linking.
func (vm *VM) ClassConfig() ClassConfig { return vm.config.Classes }

// Library returns the class library's settings.
func (vm *VM) Library() LibraryConfig { return vm.config.Library }

// Streams returns the standard streams.
func (vm *VM) Streams() Streams { return vm.config.Streams }

// Hooks returns what watches the VM.
func (vm *VM) Hooks() Hooks { return vm.config.Hooks }
