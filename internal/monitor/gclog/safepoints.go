package gclog

import "github.com/tenure/tenure/internal/gc/world"

// LogsSafepoints reports whether any output wants the log to be a [world.PauseLog].
func (l *Log) LogsSafepoints() bool { return l.wants(tagSafepoint) }

// Stopping implements [world.PauseLog].
func (l *Log) Stopping(threads int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.printf(debug, tagSafepoint, "Safepoint synchronization initiated. (%d threads)", threads)
}

// Resuming implements [world.PauseLog]. As on HotSpot, the stop in which the VM halts has no line.
func (l *Log) Resuming(p world.Pause) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.finished {
		return
	}
	// Tables are tidied within collections, so there is never a cleanup. Readers of the line expect the field.
	l.printf(info, tagSafepoint, "Safepoint %q, Time since last: %d ns, Reaching safepoint: %d ns, Cleanup: 0 ns, At safepoint: %d ns, Total: %d ns",
		p.Operation, p.SinceLast, p.Reaching, p.Stopped, p.Reaching+p.Stopped)
}
