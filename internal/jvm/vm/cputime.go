package vm

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/platform/process"
)

// The kernel counts processor time by its own threads, between which Go moves a
// goroutine. So once a thread's time has been asked for, it keeps one thread of the
// system's, and the count is the kernel's. That makes it slower to wake, which is why
// it is not done for all.
//
// Until then its time is summed as it runs: a whole turn by the kernel's clock, and
// the pieces around a wait by the wall's. Time within a blocking call is left out.

// A meter counts a thread's processor time.
type meter struct {
	wanted atomic.Bool
	summed atomic.Int64 // nanoseconds, before it was tied

	// The piece in progress, for the thread itself.
	started time.Duration // by the VM's uptime
	sample  reading       // if it started at the end of a turn

	mu   sync.Mutex
	tied reading // at the moment of tying; only the thread itself writes it
}

// A reading has no clock if it was not taken.
type reading struct {
	clock       process.ThreadClock
	total, user time.Duration
}

// CPUTime returns the processor time that the thread has used, and the part of it
// outside the kernel. Any thread may ask.
func (t *Thread) CPUTime(of *Thread) (total, user time.Duration) {
	m := &of.meter
	if m.wanted.Store(true); of == t {
		m.endPiece(t.vm.uptime())
		m.tieIfWanted()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	total = time.Duration(m.summed.Load())
	if user = total; m.tied.clock != 0 {
		user, total = user+m.tied.clock.User()-m.tied.user, total+m.tied.clock.Total()-m.tied.total
	}
	return total, min(user, total)
}

func (m *meter) isTied() bool { return m.tied.clock != 0 }

func (m *meter) tieIfWanted() {
	if m.wanted.Load() && !m.isTied() {
		runtime.LockOSThread()
		clock := process.CurrentThreadClock()
		m.mu.Lock()
		defer m.mu.Unlock()
		m.tied = reading{clock, clock.Total(), clock.User()}
	}
}

// untie runs when the goroutine lets go of the thread.
func (m *meter) untie() {
	if m.isTied() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.summed.Add(int64(m.tied.clock.Total() - m.tied.total))
		m.tied, m.started = reading{}, 0
		runtime.UnlockOSThread()
	}
}

func (m *meter) startPiece(now time.Duration) {
	m.started = now
	m.tieIfWanted()
}

// endPiece caps a piece: a running thread ends a turn before then, so it had no processor for the rest.
func (m *meter) endPiece(now time.Duration) {
	if !m.isTied() && m.started != 0 {
		m.summed.Add(int64(min(now-m.started, 2*turn)))
	}
	m.started, m.sample.clock = 0, 0
}

func (m *meter) endTurn(now time.Duration) {
	if m.isTied() {
		return
	}
	clock := process.CurrentThreadClock()
	sample := reading{clock: clock, total: clock.Total()}
	if m.sample.clock == clock {
		m.summed.Add(int64(sample.total - m.sample.total))
	} else {
		m.endPiece(now)
	}
	m.sample = sample
	m.startPiece(now)
}
