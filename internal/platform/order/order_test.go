package order

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const internal = "github.com/tenure/tenure/internal/"

// orderings are Go's instructions for arm64 that order accesses. An update has a form for
// ARMv8.1 and a loop for older processors, of which only the loop's end is listed.
var orderings = regexp.MustCompile(`\)\t(LDAR|STLR|STLXR|CALL\t\S*/order\.(?:Fence|Keep))`)

// compileForArm64 returns what each function of some packages does to order accesses, in the order of its code.
func compileForArm64(t *testing.T, packages ...string) map[string]string {
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S")
	for _, name := range packages {
		build.Args = append(build.Args, internal+name)
	}
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, listing)
	}
	functions, current := map[string]string{}, ""
	for line := range strings.Lines(string(listing)) {
		if name, _, isHeading := strings.Cut(line, " STEXT"); isHeading {
			current = strings.TrimPrefix(name, internal)
		} else if found := orderings.FindStringSubmatch(line); found != nil {
			functions[current] += map[string]string{"LDAR": "acquire ", "STLR": "release ", "STLXR": "update ", "CALL": "fence "}[strings.Fields(found[1])[0]]
		}
	}
	return functions
}

// TestGoCodeKeepsItsOrderOnArm64 reads the code, since no run on x86-64 or under an emulator would miss a fence.
func TestGoCodeKeepsItsOrderOnArm64(t *testing.T) {
	functions := compileForArm64(t, "platform/order", "gc/barrier", "gc/world", "gc/trace", "gc/core", "jvm/class", "jvm/ir", "jvm/vm", "jvm/interp", "jvm/jit", "jvm/natives/misc")
	for _, tt := range []struct{ why, function, want string }{
		{"rule 1", `platform/order.Load8`, "acquire"},
		{"rule 1", `platform/order.Load16`, "acquire"},
		{"rule 1", `platform/order.Load32`, "acquire"},
		{"rule 1", `platform/order.Load64`, "acquire"},
		{"rule 1, for the opcode and six kinds of field, static or not", `jvm/interp.(*interpreter).run`, strings.Repeat("acquire ", 1+2*6)},
		{"rules 2 and 3, and a lock's two ends", `jvm/interp.(*interpreter).run`, "release release release update update release release"},
		{"rule 3, for narrow fields", `jvm/interp.(*step).slowPath`, "fence fence"},
		{"Unsafe's volatile loads", `jvm/natives/misc.acquiring[go.shape.int32].func1`, "fence fence"},
		{"Unsafe's volatile stores", `jvm/natives/misc.accessorsWith[go.shape.int32].func2`, "fence fence"},
		{"a contended lock", `jvm/vm.(*Monitors).changeLock`, "acquire update"},

		{"rule 2", `gc/core.(*Mutator).Store`, "release"},
		{"rule 2", `gc/core.(*Mutator).Swap`, "update"},
		{"rule 2", `gc/core.(*Mutator).CompareAndSwap`, "update"},
		{"rule 2", `gc/core.(*Mutator).StoreRange`, "fence"},
		{"rule 2", `gc/core.(*Mutator).CopyRange`, "fence"},

		{"an instruction's constants come before its opcode", `jvm/ir.(*Instr).Quicken`, "release"},
		{"a table is filled before it is named", `jvm/class.(*Space).remember`, "release"},
		{"code is indexed before it is called", `jvm/jit.(*cache).install`, "fence"},

		{"a pause sees what a blocked thread wrote", `gc/world.(*Thread).Block`, "release acquire"},
		{"a thread sees what a pause wrote", `gc/world.(*Thread).Unblock`, "release acquire"},
		{"a slot is read before its bit is cleared", `gc/barrier.(*Barrier).claim`, "acquire update"},
		{"one worker copies an object", `gc/trace.(*copyWorker).forwardSmall`, "acquire update"},
		{"one worker copies an object", `gc/trace.(*copyWorker).reach`, "acquire update acquire"},
		{"one worker marks an object", `gc/trace.(*markWorker).markSmall`, "acquire update"},
		{"one worker marks an object", `gc/trace.(*markWorker).markAny`, "update"},
		{"a chunk is read before others slide onto it", `gc/trace.(*progress).set`, "release"},
		{"a chunk is read before others slide onto it", `gc/trace.(*progress).await`, "acquire"},
	} {
		if got := functions[tt.function]; !strings.Contains(got, tt.want) {
			t.Errorf("%s has %q, and for %q needs %q", tt.function, got, tt.why, tt.want)
		}
	}
}
