package vm

import (
	"math/rand/v2"
	"testing"
	"time"
)

// The deadlines here lie in the past, so no clock decides anything.
func TestExactlyTheOverdueAreWoken(t *testing.T) {
	random, machine, s := rand.New(rand.NewPCG(1, 2)), &VM{Started: time.Now().Add(-time.Hour)}, new(turns)
	defer s.Close()
	threads, waiting := make([]*Thread, 20), map[*Thread]time.Duration{}
	for i := range threads {
		threads[i] = &Thread{vm: machine, wake: make(chan struct{}, 1)}
	}
	for range 5000 {
		thread, when := threads[random.IntN(len(threads))], time.Duration(1+random.IntN(1000))
		switch _, waits := waiting[thread]; {
		case random.IntN(8) == 0:
			reported, due := s.wakeOverdue(when), false
			for _, other := range threads {
				deadline, waits := waiting[other]
				if woken := len(other.wake) > 0; woken != (waits && deadline <= when) {
					t.Fatalf("at %d, a thread with the deadline %d: woken = %t", when, deadline, woken)
				} else if woken {
					<-other.wake
					s.forget(other)
					delete(waiting, other)
					due = true
				}
			}
			if reported != due {
				t.Fatalf("wakeOverdue = %t, want %t", reported, due)
			}
		case waits:
			s.forget(thread)
			delete(waiting, thread)
		default:
			s.expect(thread, when)
			waiting[thread] = when
		}
		var first time.Duration
		for _, deadline := range waiting {
			if first == 0 || deadline+grace < first {
				first = deadline + grace
			}
		}
		if got := time.Duration(s.overdue.Load()); got != first {
			t.Fatalf("the first wait is overdue at %d, want %d", got, first)
		}
	}
}
