// Package threaddump says what a VM's threads are doing: their stacks, the locks
// that they hold and await, and their deadlocks. The beans make objects of that,
// and the JDK's tools get it as text.
//
// Invariants:
//
//  1. All that one call tells of stacks and locks is of one moment, with the world stopped.
//  2. Nothing is allocated in the Java heap, so it works when that is full.
//  3. A result names objects by handles of the thread that asked, and lasts as long as they do.
package threaddump

import (
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A Thread is a live one, with what Java knows it by. Nil stands for one that is not alive.
type Thread struct {
	*vm.Thread
	Object vm.Handle
	JavaID int64
}

// Live returns the threads, without those that Java does not see as alive: one that
// is still getting its object, and one that has already woken its joiners.
func Live(t *vm.Thread) (live []*Thread) {
	for _, other := range t.VM().Threads() {
		object := t.Object(other)
		if object == vm.Null || t.ThreadOf(object) != other {
			continue
		}
		if id := t.Field(object, library.ThreadID).Long(); id != 0 {
			live = append(live, &Thread{other, object, id})
		}
	}
	return live
}

// WithIDs returns the thread with each of the ids, or nil.
func WithIDs(live []*Thread, ids []int64) []*Thread {
	byID := make(map[int64]*Thread, len(live))
	for _, other := range live {
		byID[other.JavaID] = other
	}
	found := make([]*Thread, len(ids))
	for i, id := range ids {
		found[i] = byID[id]
	}
	return found
}
