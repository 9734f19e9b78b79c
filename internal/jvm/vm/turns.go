package vm

import (
	"container/heap"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/platform/alarm"
	"github.com/tenure/tenure/internal/platform/clock"
)

// Go runs timers and woken goroutines only when a processor reschedules, which a busy one
// does every 10 to 20 ms; and an idle one sleeps for whole milliseconds. Java programs
// expect the system's scheduler, which does better on both counts. So:
//
//   - While busy threads have all of Go's processors, each gives way at the end of its turn.
//   - A busy thread that finds a short wait overdue wakes the waiter, and gives way at once.
//   - One that unparks another while they have all the processors gives way at once.
//   - An alarm rouses an idle processor when the first short wait ends.
//
// All of this only hastens: every wait has a timer of Go's as well.
const (
	turn      = time.Millisecond
	shortWait = 10 * turn             // to a longer one, a turn's delay matters little
	grace     = 50 * time.Microsecond // an idle processor's time to get there first
)

// turns shares Go's processors among a VM's threads. Its times count from the VM's start.
type turns struct {
	busy    atomic.Int32 // the threads that have run for a whole turn since they last blocked
	overdue atomic.Int64 // when the first short wait will be, or 0 if there is none

	mu    sync.Mutex
	waits deadlines
	alarm alarm.Alarm
}

// A share is a thread's part in that.
type share struct {
	turns    *turns
	turnEnds time.Duration // 0 until its next poll
	busy     bool

	deadline time.Duration // of its short wait
	place    int           // one more than its index in turns.waits, or 0; guarded by turns.mu
}

// Close releases the alarm when the VM halts.
func (s *turns) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.alarm.Close()
}

func (vm *VM) uptime() time.Duration { return clock.Since(vm.Started) }

// takeTurns lets other goroutines run, if any is likely to be waiting. It is a safepoint.
func (t *Thread) takeTurns() {
	s, mine, now := t.share.turns, &t.share, t.vm.uptime()
	overdue := time.Duration(s.overdue.Load())
	giveWay := overdue != 0 && now >= overdue && s.wakeOverdue(now)
	if now >= mine.turnEnds {
		if mine.turnEnds != 0 {
			t.meter.endTurn(now)
			if !mine.busy {
				mine.busy = true
				s.busy.Add(1)
			}
			// With a processor idle, giving way would only move the thread there.
			giveWay = giveWay || int(s.busy.Load()) >= runtime.GOMAXPROCS(0)
		}
		mine.turnEnds = now + turn
	}
	if giveWay {
		t.meter.endPiece(now)
		t.stack.Mutator.Block()
		runtime.Gosched()
		t.stack.Mutator.Unblock()
		t.meter.startPiece(t.vm.uptime())
		mine.turnEnds = 0
	}
}

// MakeWay follows the waking of another thread, which Go has queued behind this one.
func (t *Thread) MakeWay() {
	if mine := &t.share; mine.busy && int(mine.turns.busy.Load()) >= runtime.GOMAXPROCS(0) {
		mine.turnEnds, t.stack.Countdown = 1, 0
	}
}

// rest notes that the thread is about to leave its processor.
func (t *Thread) rest() {
	if m := &t.meter; !m.isTied() {
		if m.started != 0 { // the clock would cost a short call of the host's a third of its time
			m.endPiece(t.vm.uptime())
		}
		if t.Tie != nil { // it keeps a thread of the system's anyway
			m.wanted.Store(true)
		}
		m.tieIfWanted()
	}
	if t.share.turnEnds = 0; t.share.busy {
		t.share.busy = false
		t.share.turns.busy.Add(-1)
	}
}

// expect has a thread woken on time. Its timer must already run, so as to be due when the alarm rings.
func (s *turns) expect(t *Thread, deadline time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.share.deadline = deadline
	if heap.Push(&s.waits, t); s.waits[0] == t {
		s.aim()
	}
}

// forget ends expect.
func (s *turns) forget(t *Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if place := t.share.place; place != 0 {
		if heap.Remove(&s.waits, place-1); place == 1 {
			s.aim()
		}
	}
}

// wakeOverdue wakes the threads whose time is up, and reports whether there were any.
func (s *turns) wakeOverdue(now time.Duration) (woken bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.waits) > 0 && s.waits[0].share.deadline <= now {
		signal(heap.Pop(&s.waits).(*Thread).wake)
		woken = true
	}
	if woken {
		s.aim()
	}
	return woken
}

// aim follows a change of the first wait.
func (s *turns) aim() {
	if len(s.waits) == 0 {
		s.overdue.Store(0)
		return
	}
	first := s.waits[0]
	s.overdue.Store(int64(first.share.deadline + grace))
	s.alarm.Set(first.share.deadline - first.vm.uptime())
}

// deadlines is a [heap.Interface] of the threads in short waits.
type deadlines []*Thread

func (d *deadlines) Len() int           { return len(*d) }
func (d *deadlines) Less(i, j int) bool { return (*d)[i].share.deadline < (*d)[j].share.deadline }

func (d *deadlines) Swap(i, j int) {
	list := *d
	list[i], list[j] = list[j], list[i]
	list[i].share.place, list[j].share.place = i+1, j+1
}

func (d *deadlines) Push(x any) {
	t := x.(*Thread)
	*d = append(*d, t)
	t.share.place = len(*d)
}

func (d *deadlines) Pop() any {
	last := len(*d) - 1
	t := (*d)[last]
	(*d)[last], *d = nil, (*d)[:last]
	t.share.place = 0
	return t
}
