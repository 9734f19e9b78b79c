package threaddump_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/threaddump"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const idle = -1

// tangle starts a thread for each element, which locks an object of its own and
// then that of the thread which the element names. It returns once all are stuck.
func tangle(th *vm.Thread, wants []int) (threads []*vm.Thread) {
	locks := jvmtest.Must(th.BuildArray(th.VM().ObjectClass(), len(wants), func(int) (vm.Handle, error) { return th.New(th.VM().ObjectClass()) }))
	shared, started, proceed := th.NewGlobal(locks, "test"), make(chan *vm.Thread, 1), make(chan struct{})
	for i, want := range wants {
		jvmtest.Must(0, th.StartService(fmt.Sprint("tangled ", i), func(t *vm.Thread) error {
			lock := func(i int) error { return t.Monitors.Lock(t.Element(t.Local(shared), i).Handle()) }
			jvmtest.Must(0, lock(i))
			started <- t
			if err := t.Await(proceed); err != nil {
				return err
			} else if want == idle {
				return t.Await(nil)
			}
			return lock(want)
		}))
		threads = append(threads, jvmtest.Must(vm.Receive(th, started)))
	}
	close(proceed)
	for i, other := range threads {
		for wants[i] != idle && state(th, other) != "BLOCKED" {
			jvmtest.Must(0, th.Sleep(time.Millisecond))
		}
	}
	return threads
}

func TestDumpNamesTheAwaitedInitializer(t *testing.T) {
	sleeps := classtest.Parts{bytecode.Sipush, classtest.U2(30_000), bytecode.I2l, bytecode.Invokestatic, classtest.Ref("java/lang/Thread sleep (J)V"), bytecode.Return}
	slow := classtest.Class{Major: classfile.Java8, Name: "Slow", Super: "java/lang/Object", Methods: []classtest.Member{
		{Flags: classfile.Static, Name: "<clinit>", Descriptor: "()V", Attributes: []classtest.Attribute{classtest.Code(2, 0, sleeps, nil)}},
	}}
	const want = "\t- waiting on the Class initialization monitor for Slow\n"
	jvmtest.Do(t, jvmtest.Boot(t), func(th *vm.Thread) error {
		c := jvmtest.Must(th.Loading.DefineClass(vm.Definition{Loader: th.VM().Classes.Boot, Bytes: slow.Bytes()}))
		for range 2 {
			jvmtest.Must(0, th.StartService("user", func(other *vm.Thread) error {
				name := jvmtest.Must(other.NewString(c.Name))
				_, err := other.CallLibrary("java/lang/Class", "forName(Ljava/lang/String;)Ljava/lang/Class;", name.Value())
				return err
			}))
		}
		var dump bytes.Buffer
		for deadline := time.Now().Add(20 * time.Second); !strings.Contains(dump.String(), want) && time.Now().Before(deadline); {
			jvmtest.Must(0, th.Sleep(time.Millisecond))
			dump.Reset()
			threaddump.Print(th, &dump, false)
		}
		if strings.Count(dump.String(), want) != 1 {
			t.Errorf("one thread should wait for the other:\n%s", &dump)
		}
		return nil
	})
}

func TestPrintKeepsToTheDepthOfTraces(t *testing.T) {
	jvmtest.Do(t, jvmtest.Boot(t, func(cfg *vm.Config) { cfg.Threads.TraceDepth = 1 }), func(th *vm.Thread) error {
		var dump bytes.Buffer
		for deadline := time.Now().Add(20 * time.Second); !strings.Contains(dump.String(), "waitForReferencePendingList") && time.Now().Before(deadline); {
			jvmtest.Must(0, th.Sleep(time.Millisecond))
			dump.Reset()
			threaddump.Print(th, &dump, false)
		}
		most := 0
		for stack := range strings.SplitSeq(dump.String(), "\n\n") {
			most = max(most, strings.Count(stack, "\tat "))
		}
		if most != 1 {
			t.Errorf("the deepest stack has %d frames, want 1:\n%s", most, &dump)
		}
		return nil
	})
}

func state(th, of *vm.Thread) string {
	constant := jvmtest.Must(th.CallMethod(th.Object(of), "getState()Ljava/lang/Thread$State;"))
	return th.GoString(jvmtest.Must(th.CallMethod(constant.Handle(), "name()Ljava/lang/String;")).Handle())
}

// cycleLength returns the steps that lead from a thread back to itself, or 0.
func cycleLength(wants []int, from int) int {
	for steps, at := 1, wants[from]; at != idle && steps <= len(wants); steps, at = steps+1, wants[at] {
		if at == from {
			return steps
		}
	}
	return 0
}

func TestOwnersAndDeadlocksFollowTheWaits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	wants := []int{1, 0, 0, idle, 3} // a pair with a tail, and a chain; then groups of five at random
	for i := 5; i < 60; i++ {
		if wants = append(wants, i/5*5+random.IntN(5)); wants[i] == i {
			wants[i] = idle
		}
	}
	jvmtest.Do(t, jvmtest.Boot(t), func(th *vm.Thread) error {
		threads := tangle(th, wants)
		index := func(of *threaddump.Thread) int {
			if of == nil {
				return idle
			}
			return slices.Index(threads, of.Thread)
		}
		seen := 0
		for _, d := range (threaddump.Request{All: true, Depth: -1, Monitors: true}).Take(th) {
			if i := index(d.Thread); i >= 0 {
				if seen++; index(d.Wait.Owner) != wants[i] || len(d.Monitors) != 1 {
					t.Errorf("thread %d holds %d locks and waits for %d, want 1 and %d", i, len(d.Monitors), index(d.Wait.Owner), wants[i])
				}
			}
		}
		if seen != len(wants) {
			t.Errorf("%d of %d threads were dumped", seen, len(wants))
		}

		cycles, lengths := threaddump.Deadlocks(th, false), make([]int, len(wants))
		for _, cycle := range cycles {
			for _, member := range cycle {
				lengths[index(member)] += len(cycle)
			}
		}
		for i, got := range lengths {
			if want := cycleLength(wants, i); got != want {
				t.Errorf("thread %d is in a cycle of %d, want %d", i, got, want)
			}
		}

		var text bytes.Buffer
		allocated, mark := th.AllocatedBytes(), th.Mark()
		if threaddump.Print(th, &text, true); th.AllocatedBytes() != allocated || th.Mark() != mark {
			t.Error("printing allocated in the heap, or left handles")
		}
		for _, want := range []string{"which is held by \"tangled 1\"", fmt.Sprintf("Found %d deadlocks.", len(cycles))} {
			if !strings.Contains(text.String(), want) {
				t.Errorf("the text lacks %q:\n%s", want, &text)
			}
		}
		return nil
	})
}

func TestDumpsAreInTheOrderOfTheIDs(t *testing.T) {
	jvmtest.Do(t, jvmtest.Boot(t), func(th *vm.Thread) error {
		live := threaddump.Live(th)
		first, last := live[0], live[len(live)-1]
		dumps := threaddump.Request{IDs: []int64{last.JavaID, 1 << 40, first.JavaID}}.Take(th)
		if len(dumps) != 3 || dumps[0].JavaID != last.JavaID || dumps[1] != nil || dumps[2].JavaID != first.JavaID {
			t.Errorf("got %v", dumps)
		}
		return nil
	})
}
