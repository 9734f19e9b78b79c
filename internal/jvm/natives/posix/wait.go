package posix

import (
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A wait is a thread in poll.
type wait struct {
	on    *descriptor
	waker int // an event counter
	woken bool
}

func (w *wait) wake() {
	w.woken = true
	_ = Increment(w.waker) // it fails only if the counter is full, and so ready
}

// Increment adds one to an event counter.
func Increment(host int) error {
	_, err := unix.Write(host, binary.NativeEndian.AppendUint64(nil, 1))
	return err
}

// stopWaits ends the waits on d, now and from now on. The table is locked.
func (tb *table) stopWaits(d *descriptor) {
	d.closing = true
	for _, w := range tb.waits {
		if w.on == d {
			w.wake()
		}
	}
}

// PreClose ends the waits on a descriptor that is about to be closed.
func PreClose(v *vm.VM, fd int32) {
	tb := tableOf(v)
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if d := tb.open[fd]; d != nil {
		tb.stopWaits(d)
	}
}

// Signal ends the wait of the thread with an ID, if it is in one.
func Signal(v *vm.VM, thread int64) {
	tb := tableOf(v)
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if w, ok := tb.waits[thread]; ok {
		w.wake()
	}
}

func (tb *table) halted() bool {
	select {
	case <-tb.done:
		return true
	default:
		return false
	}
}

func (tb *table) wakeAllAtHalt() {
	<-tb.done
	tb.mu.Lock()
	defer tb.mu.Unlock()
	for _, w := range tb.waits {
		w.wake()
	}
}

func (f File) beginWait() (waker int, err error) {
	tb := f.table
	tb.mu.Lock()
	defer tb.mu.Unlock()
	switch last := len(tb.wakers) - 1; {
	case tb.halted():
		return -1, vm.ErrHalted
	case f.d != nil && f.d.closing:
		return -1, unix.EINTR
	case last >= 0:
		waker, tb.wakers = tb.wakers[last], tb.wakers[:last]
	default:
		if waker, err = unix.Eventfd(0, unix.EFD_CLOEXEC); err != nil {
			return -1, err
		}
	}
	if tb.waits == nil {
		tb.waits = map[int64]*wait{}
		go tb.wakeAllAtHalt()
	}
	tb.waits[f.thread] = &wait{on: f.d, waker: waker}
	return waker, nil
}

// endWait keeps the counter for another wait, unless it has been used.
func (f File) endWait() (woken bool) {
	tb := f.table
	tb.mu.Lock()
	defer tb.mu.Unlock()
	w := tb.waits[f.thread]
	delete(tb.waits, f.thread)
	if w.woken || tb.halted() {
		unix.Close(w.waker)
	} else {
		tb.wakers = append(tb.wakers, w.waker)
	}
	return w.woken
}

// Timeout converts the library's timeout, in which any negative value means none.
func Timeout(millis int64) time.Duration {
	if millis < 0 {
		return vm.Forever
	}
	return vm.Millis(millis)
}

// poll is the system call, resumed after the signals of Go's runtime.
func poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	for {
		var limit *unix.Timespec
		if timeout != vm.Forever {
			limit = new(unix.NsecToTimespec(int64(timeout)))
		}
		start := time.Now()
		n, err := unix.Ppoll(fds, limit, nil)
		if err != unix.EINTR {
			return n, err
		}
		if timeout != vm.Forever {
			timeout = max(0, timeout-time.Since(start))
		}
	}
}

// Poll waits for events on descriptors of the system, and returns how many have
// some. It fails with EINTR if f is being closed or the thread is signalled,
// and with [vm.ErrHalted].
func (f File) Poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	if timeout == 0 {
		return poll(fds, 0)
	}
	waker, err := f.beginWait()
	if err != nil {
		return 0, err
	}
	all := append(fds[:len(fds):len(fds)], unix.PollFd{Fd: int32(waker), Events: unix.POLLIN})
	n, err := poll(all, timeout)
	woken := f.endWait()
	copy(fds, all)
	switch {
	case woken && f.table.halted():
		return 0, vm.ErrHalted
	case woken:
		return 0, unix.EINTR
	}
	return n, err
}

// Await is [File.Poll] for the file itself. It returns the events that came.
func (f File) Await(events int16, timeout time.Duration) (int16, error) {
	fds := []unix.PollFd{{Fd: int32(f.Host), Events: events}}
	_, err := f.Poll(fds, timeout)
	return fds[0].Revents, err
}

// Poll is [File.Poll] for descriptors by Java's numbers.
func Poll(t *native.Thread, fds []unix.PollFd, timeout time.Duration) (n int, err error) {
	none := noFile(t)
	tb := none.table
	t.Blocking(func() {
		const invalid = 1<<31 - 1 // gets POLLNVAL
		hosts := make([]unix.PollFd, len(fds))
		for i, p := range fds {
			hosts[i] = p
			if d := tb.acquire(p.Fd); d != nil {
				defer tb.release(d) //nolint:errcheck // as in Also
				hosts[i].Fd = int32(d.host)
			} else if p.Fd >= 0 {
				hosts[i].Fd = invalid
			}
		}
		n, err = none.Poll(hosts, timeout)
		for i := range fds {
			fds[i].Revents = hosts[i].Revents
		}
	})
	return n, err
}

// Detach runs a call that nothing can interrupt on a goroutine of its own, so
// that the thread can leave if the VM halts. In that case abandon gets the result.
func Detach[R any](t *native.Thread, call func() (R, error), abandon func(R)) (none R, _ error) {
	var result R
	var err error
	ready := make(chan struct{})
	go func() {
		result, err = call()
		close(ready)
	}()
	if halted := t.Await(ready); halted != nil {
		go func() {
			if <-ready; err == nil && abandon != nil {
				abandon(result)
			}
		}()
		return none, halted
	}
	return result, err
}
