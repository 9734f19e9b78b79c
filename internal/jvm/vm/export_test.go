package vm

import "github.com/tenure/tenure/internal/jvm/class"

func (t *Thread) AddConstant(c *class.Class, object Handle) (int, error) {
	return t.Linking.addConstant(c.Current, object)
}

func (t *Thread) StopOf(other *Thread) Handle { return t.handle(other.stopWith) }

// LimitThreads pretends that the machine has memory for n threads.
func (vm *VM) LimitThreads(n int) { vm.threads.memory = uint64(n) * memoryPerThread }

func (t *Thread) PauseWanted() bool { return t.stack.Mutator.PauseWanted() }
