package management

import (
	"sync"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A Listener feeds a heap's events to the beans of its VM.
type Listener struct {
	vm      *vm.VM
	nonHeap []world.PoolUsage // as the current collection began
}

// Serve names the VM, which must not have run yet.
func (l *Listener) Serve(machine *vm.VM) {
	l.vm = machine
	machine.Metaspace.Charged = func() { checkUsage(machine) }
}

// Observe implements [world.Listener].
func (l *Listener) Observe(event world.Event) {
	switch e := event.(type) {
	case world.CollectionStarted:
		l.nonHeap = nonHeapNow(l.vm)
	case world.CollectionEnded:
		if e.Kind == world.KindStep { // no bean counts it
			checkUsage(l.vm)
			return
		}
		c := newCollection(e, newSurvey(e.Before, l.nonHeap), newSurvey(e.After, nonHeapNow(l.vm)))
		checkUsage(l.vm)
		checkCollectionUsage(l.vm, c)
		record(l.vm, c)
	case world.AllocatedInOld:
		checkUsage(l.vm)
	}
}

// A notification is work for the service thread.
type notification func(*native.Thread) error

// maxPending bounds the memory of notifications behind a listener that never
// returns. Further ones are dropped.
const maxPending = 1 << 16

type notifier struct {
	mu      sync.Mutex
	wake    chan struct{} // nil until the thread has been started
	pending []notification
}

// startNotifier starts the service thread, unless it runs.
func startNotifier(t *native.Thread) error {
	n, wake := vm.State[notifier](t.VM()), make(chan struct{}, 1)
	if !n.replaceWake(nil, wake) {
		return nil
	}
	err := t.StartService("Notification Thread", func(t *native.Thread) error { return n.deliver(t, wake) })
	if err != nil {
		n.replaceWake(wake, nil)
	}
	return err
}

func (n *notifier) replaceWake(old, wake chan struct{}) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.wake != old {
		return false
	}
	n.wake = wake
	return true
}

func notify(m *vm.VM, work notification) {
	n := vm.State[notifier](m)
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.pending) < maxPending {
		n.pending = append(n.pending, work)
	}
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

func (n *notifier) take() (batch []notification) {
	n.mu.Lock()
	defer n.mu.Unlock()
	batch, n.pending = n.pending, nil
	return batch
}

func (n *notifier) deliver(t *native.Thread, wake <-chan struct{}) error {
	for mark := t.Mark(); ; {
		for _, work := range n.take() {
			// Neither a listener that throws nor a full heap stops later notifications.
			if err := work(t); err != nil {
				if _, err = t.Catch(err); err != nil {
					return err
				}
			}
			t.Release(mark)
		}
		if err := t.Await(wake); err != nil {
			return err
		}
	}
}
