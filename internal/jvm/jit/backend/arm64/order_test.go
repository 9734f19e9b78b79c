package arm64_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// An emulator on x86-64 reorders nothing, so these tests read the code instead of running it.

// ordering returns the instructions of some code that order accesses, without their operands.
func ordering(code []byte) string {
	var found []string
	for word := range slices.Chunk(code, a64.InstructionSize) {
		inst, err := arm64asm.Decode(word)
		text := arm64asm.GNUSyntax(inst)
		switch name, _, _ := strings.Cut(text, " "); {
		case err != nil: // of ARMv8.1, which the test of the assembler holds to acquiring and releasing
			found = append(found, "atomic")
		case name == "dmb":
			found = append(found, text)
		case strings.HasPrefix(name, "lda") || strings.HasPrefix(name, "stl"):
			found = append(found, name)
		}
	}
	return strings.Join(found, " ")
}

// eachTarget yields a target with each way to update memory, and the instructions of that way.
func eachTarget(machine *vm.VM, writes barrier.Barrier, yield func(t *backend.Target, stubs []byte, update string)) {
	for p, update := range map[arm64.Processor]string{{}: "ldaxr stlxr", {Atomics: true}: "atomic"} {
		var stubs []byte
		t := jvmtest.Must(backend.NewTarget(p, machine, writes, func(code backend.Image) (uintptr, error) { stubs = code.Link(0); return 0, nil }))
		yield(t, stubs, update)
	}
}

var inLoop = regexp.MustCompile(`= (StoreElement|RawStore|RawLoad|StoreAt|LoadAt|VectorLoop) `)

func TestEachAccessHasItsOrdering(t *testing.T) {
	jittest.CompileSamples(t).Run(t, jit.Config{Interpret: true}, func(th *vm.Thread, c *class.Class) {
		jvmtest.Must(th.Call(c.MethodNamed("warm")))
		var table byte
		cards := unsafe.Pointer(&table)
		for _, writes := range []barrier.Barrier{{}, {Cards: cards}, {Before: barrier.Snapshot, Cards: cards}, {Before: barrier.Coalescing}} {
			eachTarget(th.VM(), writes, func(target *backend.Target, _ []byte, update string) {
				for method, want := range map[string]string{
					"plain": "", "unusedLoad": "ldar", "repeatedLoad": "ldar ldar",
					"volatileLoads":  "ldarb ldarh ldar ldar ldar ldar stlr",
					"volatileStores": "stlrb stlrh stlr stlr stlr stlr stlr stlr",

					"field": "stlr", "element": "stlr", "clear": "", "publish": "stlr", "publishEarly": "stlr stlr",

					"getAcquire": "ldar", "getVolatile": "ldar", "set": "", "setOpaque": "", "setRelease": "stlr", "setVolatile": "stlr",
					"setReference": "stlr", "compareAndSet": update, "getAndAdd": update, "getAndSet": update,

					"elements": "stlr", "releases": "stlr", "acquires": "ldar",

					"acquireFence": "dmb ishld", "loadLoadFence": "dmb ishld", "releaseFence": "dmb ish", "storeStoreFence": "dmb ish", "fullFence": "dmb ish",
				} {
					th.WithLeaf(func(l vm.Leaf) {
						m := c.MethodNamed(method)
						f := jittest.Parse(l, th.VM().Code(m), 0)
						f.Vectorizes = arm64.Processor{}.Vectorizes
						if err := f.Optimize(true, nil); err != nil {
							panic(err)
						}
						if len(f.Loops) > 0 { // for each copy of the access
							want = strings.TrimSpace(strings.Repeat(want+" ", len(inLoop.FindAllString(f.String(), -1))))
						}
						if got := ordering(jvmtest.Must(target.Assemble(f, m)).Link(0)); got != want || strings.Contains(f.String(), "= Call") {
							t.Errorf("under the log %d, %s has %q, want %q and no call:\n%s", writes.Before, method, got, want, f)
						}
					})
				}
			})
		}
	})
}

func TestStubsAndRoutinesHaveTheirOrdering(t *testing.T) {
	jittest.Run(t, func(th *vm.Thread) {
		eachTarget(th.VM(), th.VM().Heap.Barrier(), func(target *backend.Target, stubs []byte, update string) {
			for name, code := range map[string][]byte{
				"logging a slot": stubs[target.Claim:target.Lookup], "locking": stubs[target.Lock:target.Unlock], "unlocking": stubs[target.Unlock:],
			} {
				if got := ordering(code); got != update {
					t.Errorf("%s has %q, want %q", name, got, update)
				}
			}
			if got := ordering(target.Routine(intrinsic.ArrayCopy).Link(0)); got != "dmb ishst" {
				t.Errorf("a copy of references has %q, and may publish an object before its fields", got)
			}
		})
	})
}
