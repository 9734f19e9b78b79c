package vm

import (
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/jvm/class"
)

// Threads that load at once must not end up waiting for each other's locks.
// Loaders rely on the two things that HotSpot does about it.

// A loadTable has what the threads are loading through loaders written in Java.
type loadTable struct {
	mu         sync.Mutex
	requests   []request   // of the loaders that are not parallel-capable
	supertypes []superLoad // of the classes that are being defined
}

type request struct {
	loadKey
	thread *Thread
	done   chan struct{}
}

type superLoad struct {
	of     loadKey
	thread *Thread
	name   string
}

// loadSupertype loads a supertype for a class of l, whose name may not be asked for meanwhile.
func (ld *Loading) loadSupertype(of loadKey, name string) (*class.Class, error) {
	if c := of.loader.Find(name); c != nil {
		return c, nil
	}
	ld.loading = append(ld.loading, of)
	defer func() { ld.loading = ld.loading[:len(ld.loading)-1] }()
	if table, load := &ld.t.vm.loads, (superLoad{of, ld.t, name}); !of.loader.IsBoot() {
		table.change(func() { table.supertypes = append(table.supertypes, load) })
		defer table.change(func() {
			i := slices.Index(table.supertypes, load)
			table.supertypes = slices.Delete(table.supertypes, i, i+1)
		})
	}
	return ld.LoadClass(of.loader, name)
}

func (table *loadTable) change(f func()) {
	table.mu.Lock()
	defer table.mu.Unlock()
	f()
}

// followSupertype loads the supertype that another thread is loading for a class.
// If the two are in a cycle, this thread so comes round to a class of its own,
// and fails before it waits for the other's lock.
func (ld *Loading) followSupertype(key loadKey) (err error) {
	table, name := &ld.t.vm.loads, ""
	table.change(func() {
		if i := slices.IndexFunc(table.supertypes, func(s superLoad) bool { return s.of == key }); i >= 0 {
			name = table.supertypes[i].name
		}
	})
	if name != "" {
		_, err = ld.loadSupertype(key, name)
	}
	return err
}

// takeTurn lets one thread at a time ask a loader that is not parallel-capable
// for a name. The caller holds the loader's lock, but a loader may give that up
// by waiting on it. Then it is woken, and has the lock until it has answered.
func (ld *Loading) takeTurn(key loadKey, loader Handle) (end func(), err error) {
	t, table := ld.t, &ld.t.vm.loads
	own, same := request{key, t, make(chan struct{})}, func(r request) bool { return r.loadKey == key }
	for err == nil {
		first := own
		table.change(func() {
			if i := slices.IndexFunc(table.requests, same); i >= 0 {
				first = table.requests[i]
			} else {
				table.requests = append(table.requests, own)
			}
		})
		switch {
		case first == own:
			return func() {
				table.change(func() { table.requests = slices.DeleteFunc(table.requests, same) })
				close(own.done)
			}, nil
		case first.thread == t:
			return nil, circularity(key.name)
		}
		if err = t.Monitors.Notify(loader, true); err == nil {
			err = t.Monitors.without(loader, func() error { return t.Await(first.done) })
		}
	}
	return nil, err
}

func circularity(name string) error { return class.Errorf("ClassCircularityError", "%s", name) }
