package jittest

import (
	"os"
	"testing"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/jit/parse"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const anyObject = "Ljava/lang/Object;"

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// Run runs work as a thread of a new VM that only interprets. It must not call t.Fatal.
func Run(t *testing.T, work func(*vm.Thread)) {
	t.Helper()
	jvmtest.Do(t, jvmtest.Boot(t), func(th *vm.Thread) error { work(th); return nil })
}

// Samples are the classes of testdata/Samples.java, in a folder.
type Samples string

// CompileSamples compiles the samples of the package under test.
func CompileSamples(t *testing.T) Samples {
	return Samples(classtest.Compile(t, "testdata/Samples.java"))
}

// Run runs work as a thread of a new VM, with the class Samples initialised. It must not call t.Fatal.
func (s Samples) Run(t *testing.T, compiler jit.Config, work func(*vm.Thread, *class.Class)) {
	t.Helper()
	cfg := vm.Config{JavaHome: classtest.Home(t), Heap: world.DefaultConfig(), Streams: vm.Streams{Stdout: os.Stdout, Stderr: os.Stderr}}
	cfg.Heap.InitialHeapSize, cfg.Heap.MaxHeapSize = 32<<20, 32<<20
	cfg.Library.Properties = []vm.Property{{Key: "java.class.path", Value: string(s)}}
	machine, err := jvm.New(cfg, compiler)
	if err == nil {
		_, err = machine.Run(func(th *vm.Thread) error { work(th, Load(th, "Samples")); return th.Halt(0) })
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Load initialises a class of the class path.
func Load(th *vm.Thread, name string) *class.Class {
	loader := jvmtest.Must(th.CallLibrary("java/lang/ClassLoader", "getSystemClassLoader"))
	c := jvmtest.Must(th.Loading.LoadClass(th.Loading.LoaderOf(loader.Handle()), name))
	check(th.Linking.Initialize(c))
	return c
}

// Define returns a static method, in a new hidden class Test. That has the
// references plain, shared, which is static, and ordered, which is volatile.
func Define(th *vm.Thread, descriptor string, code ...any) *class.Method {
	const slots = 16
	source := classtest.Class{Major: 49, Name: "Test", Super: "java/lang/Object", Methods: []classtest.Member{
		{Flags: classfile.Static, Name: "m", Descriptor: descriptor, Attributes: []classtest.Attribute{classtest.Code(slots, slots, code, nil)}},
	}}
	source.Fields = []classtest.Member{
		{Name: "plain", Descriptor: anyObject}, {Flags: classfile.Static, Name: "shared", Descriptor: anyObject},
		{Flags: classfile.Volatile, Name: "ordered", Descriptor: anyObject},
	}
	c := jvmtest.Must(th.Loading.DefineClass(vm.Definition{Loader: th.VM().Classes.Boot, Bytes: source.Bytes(), Hidden: true, Generated: true}))
	check(th.Linking.Initialize(c))
	return c.MethodNamed("m")
}

// Parse returns the graph of register code, from the instruction entry on.
func Parse(l vm.Leaf, code *ir.Code, entry int) *ssa.Func { return ParseFor(nil, l, code, entry) }

// ParseFor is [Parse] for a processor that has only some operations.
func ParseFor(has func(ssa.Op, class.Kind) bool, l vm.Leaf, code *ir.Code, entry int) *ssa.Func {
	return jvmtest.Must(parse.Parse(parse.Request{
		Has: has, Leaf: l, Code: code, Entry: entry, Loop: entry > 0, FlowOf: parse.NewFlow, OwnSize: func(*class.Method) int { return 0 },
	}))
}
