//go:build linux

package posix

import (
	"context"
	"encoding/binary"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A wait is a thread in poll.
type wait struct {
	on    *descriptor
	waker int // an event counter; -1 if the process had no descriptor to spare
	woken atomic.Bool
}

func (w *wait) wake() {
	w.woken.Store(true)
	_ = Increment(w.waker) // without a counter, the thread looks for itself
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

// PreClose ends the waits on a socket or pipe that other threads are using, and
// frees its port and tells its peer at once. Until it is closed, the descriptor
// is a socket whose peer has gone.
func PreClose(t *native.Thread, fd int32) error {
	return Use(t, fd, func(f File) error {
		f.table.mu.Lock()
		f.table.stopWaits(f.d)
		f.table.mu.Unlock()
		f.d.waiters.Wait() // poll keeps the file open
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return nil // then it lasts until its users have left
		}
		unix.Close(pair[1])
		defer unix.Close(pair[0])
		return unix.Dup3(pair[0], f.Host, unix.O_CLOEXEC)
	})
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

// cancel ends a wait, unless it is over.
func (tb *table) cancel(thread int64, w *wait) {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if tb.waits[thread] == w {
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

func (f File) beginWait() (*wait, error) {
	tb, w := f.table, &wait{on: f.d, waker: -1}
	tb.mu.Lock()
	defer tb.mu.Unlock()
	switch last := len(tb.wakers) - 1; {
	case tb.halted():
		return nil, vm.ErrHalted
	case f.d != nil && f.d.closing:
		return nil, unix.EINTR
	case last >= 0:
		w.waker, tb.wakers = tb.wakers[last], tb.wakers[:last]
	default:
		if waker, err := unix.Eventfd(0, unix.EFD_CLOEXEC); err == nil {
			w.waker = waker
		}
	}
	if tb.waits == nil {
		tb.waits = map[int64]*wait{}
		go tb.wakeAllAtHalt()
	}
	if tb.waits[f.thread] = w; f.d != nil {
		f.d.waiters.Add(1)
	}
	return w, nil
}

// endWait keeps the counter for another wait, unless it has been used.
func (f File) endWait(w *wait) {
	const spareWakers = 16
	tb := f.table
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if delete(tb.waits, f.thread); f.d != nil {
		f.d.waiters.Done()
	}
	switch {
	case w.waker < 0:
	case w.woken.Load() || tb.halted() || len(tb.wakers) == spareWakers:
		unix.Close(w.waker)
	default:
		tb.wakers = append(tb.wakers, w.waker)
	}
}

// poll returns early if the thread is woken.
func (w *wait) poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	if w.waker >= 0 {
		all := append(fds[:len(fds):len(fds)], unix.PollFd{Fd: int32(w.waker), Events: unix.POLLIN})
		defer copy(fds, all)
		return poll(all, timeout)
	}
	for step := 20 * time.Millisecond; ; timeout -= step {
		if n, err := poll(fds, min(step, timeout)); n != 0 || timeout <= step || w.woken.Load() {
			return n, err
		}
	}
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
// with [vm.ErrHalted], and with an exception if the host cancels the call.
func (f File) Poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	if timeout == 0 {
		return poll(fds, 0)
	}
	w, err := f.beginWait()
	if err != nil {
		return 0, err
	}
	stop := context.AfterFunc(f.ctx, func() { f.table.cancel(f.thread, w) })
	n, err := w.poll(fds, timeout)
	stop()
	f.endWait(w)
	switch woken := w.woken.Load(); {
	case woken && f.table.halted():
		return 0, vm.ErrHalted
	case woken && f.ctx.Err() != nil:
		return 0, vm.Throwf("java/io/InterruptedIOException", "%v", f.ctx.Err())
	case woken:
		return 0, unix.EINTR
	}
	return n, err
}

// Await is [File.Poll] for the file itself. It returns the events that came.
func (f File) Await(events int16, timeout time.Duration) (int16, error) {
	fds := []unix.PollFd{{Fd: int32(f.Host), Events: events}}
	if _, err := f.Poll(fds, timeout); err != nil {
		return 0, err
	}
	return fds[0].Revents, nil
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
