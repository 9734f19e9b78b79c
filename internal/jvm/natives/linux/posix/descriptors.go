//go:build linux

// Package posix is what the natives that call the operating system share:
// descriptors, waiting, the texts of errors and the encoding of names.
//
// Java knows a descriptor by the system's number for it, except that 0, 1 and 2
// stand for the VM's standard streams. A goroutine cannot be interrupted by a
// signal, so no system call is left to wait for a peer: a thread waits in poll,
// on its descriptor and on an event counter through which others wake it.
//
// Invariants:
//
//  1. Java reaches only the descriptors in its VM's table. They are closed on
//     exec, and when the VM halts. Once the process's own VM has run C, which
//     may hand Java a descriptor, any open one joins the table as it is used.
//  2. The system's descriptor is closed only once no call is using it, so a
//     number that the system reuses never reaches the wrong file.
//  3. A system call that may take time is made in the blocked state, and on
//     memory outside the Java heap.
package posix

import (
	"context"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Standard is the number of standard streams, which have the lowest descriptors.
const Standard = 3

type descriptor struct {
	host     int
	borrowed bool          // from the VM's configuration, and never closed
	format   atomic.Uint32 // its S_IFMT bits; 0 until they are needed
	mustPoll atomic.Bool   // it refuses RWF_NOWAIT, as a named pipe does, and any before Linux 6.4
	sink     atomic.Bool   // it is a device that takes any write at once; set before format
	waiters  sync.WaitGroup

	// Guarded by the table.
	users   int  // calls in progress, and the table itself
	closing bool // no call may wait on it any more
}

// A table holds a VM's descriptors, and the threads that wait on them.
type table struct {
	code    vm.NativeCode // may be nil
	output  *atomic.Uint64
	once    sync.Once
	done    <-chan struct{}
	mu      sync.Mutex
	open    map[int32]*descriptor // nil once the VM has halted
	closing map[int]int           // counts, by the system's number, those that have left and are not closed yet
	waits   map[int64]*wait       // by thread; nil until the first
	wakers  []int                 // event counters that are not in use
}

func tableOf(v *vm.VM) *table {
	tb := vm.State[table](v)
	tb.once.Do(func() {
		tb.mu.Lock()
		defer tb.mu.Unlock()
		tb.code, tb.closing = v.NativeCode(), map[int]int{}
		tb.output, tb.done, tb.open = v.OutputUses(), v.Done(), map[int32]*descriptor{}
		for fd, f := range []*os.File{v.Streams().Stdin, v.Streams().Stdout, v.Streams().Stderr} {
			if f != nil {
				tb.open[int32(fd)] = &descriptor{host: int(f.Fd()), borrowed: true, users: 1}
			} else if null, err := openNull(); err == nil {
				tb.open[int32(fd)] = &descriptor{host: null, users: 1}
			}
		}
	})
	return tb
}

func openNull() (int, error) { return unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0) }

// Close implements [io.Closer], for when the VM halts.
func (tb *table) Close() error {
	tb.mu.Lock()
	open, wakers := tb.open, tb.wakers
	tb.open, tb.wakers = nil, nil
	tb.mu.Unlock()
	for _, d := range open {
		_ = tb.release(d) // nobody is left to tell
	}
	for _, waker := range wakers {
		unix.Close(waker)
	}
	return nil
}

func (tb *table) acquire(fd int32) *descriptor {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	d := tb.find(fd)
	if d != nil {
		d.users++
	}
	return d
}

func (tb *table) find(fd int32) *descriptor {
	if tb.open[fd] == nil && tb.open != nil && fd >= Standard && tb.code != nil && tb.code.SharesProcess() && tb.closing[int(fd)] == 0 {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil {
			tb.open[fd] = &descriptor{host: int(fd), users: 1}
		}
	}
	return tb.open[fd]
}

func (tb *table) release(d *descriptor) error {
	tb.mu.Lock()
	d.users--
	last := d.users == 0 && !d.borrowed
	tb.mu.Unlock()
	if !last {
		return nil
	}
	defer func() {
		tb.mu.Lock()
		defer tb.mu.Unlock()
		if tb.closing[d.host]--; tb.closing[d.host] <= 0 {
			delete(tb.closing, d.host)
		}
	}()
	if err := unix.Close(d.host); err != unix.EINTR { // Linux has closed it all the same
		return err
	}
	return nil
}

// replace puts a descriptor of the system in the table, or none if host is
// negative, and closes the one that had the number.
func (tb *table) replace(fd int32, host int) error {
	tb.mu.Lock()
	old := tb.open[fd]
	if host < 0 {
		old = tb.find(fd)
	} else if old != nil && old.host == host { // C has closed it, and the number is another file's
		old = nil
	}
	if old != nil && !old.borrowed {
		tb.closing[old.host]++
	}
	switch {
	case host < 0:
		delete(tb.open, fd)
	case tb.open == nil:
		unix.Close(host)
	default:
		tb.open[fd] = &descriptor{host: host, users: 1}
	}
	if old != nil && old.users > 1 {
		tb.stopWaits(old)
	}
	tb.mu.Unlock()
	if old == nil {
		return nil
	}
	return tb.release(old)
}

// Adopt gives the VM a descriptor that was just made, close-on-exec, and
// returns Java's number for it.
func Adopt(t *native.Thread, host int) int32 {
	_ = tableOf(t.VM()).replace(int32(host), host) // the number was free, so nothing is closed
	return int32(host)
}

// Create adopts the descriptor that a system call returns.
func Create(t *native.Thread, call func() (int, error)) (int32, error) {
	host, err := Get(t, call)
	if err != nil {
		return -1, err
	}
	return Adopt(t, host), nil
}

// Close closes a descriptor, and wakes the threads that wait on it. A standard
// stream becomes the null device, as under java.
func Close(t *native.Thread, fd int32) (err error) {
	tb := tableOf(t.VM())
	ownsProcess := native.OwnsProcess(t.VM()) // whose peers must see the end of its streams
	t.Blocking(func() {
		null := -1
		if fd >= 0 && fd < Standard {
			if null, err = openNull(); err != nil {
				return
			}
			if d := tb.acquire(fd); d != nil {
				if ownsProcess && d.host == int(fd) {
					_ = unix.Dup3(null, d.host, 0) // at worst the stream ends with the process
				}
				_ = tb.release(d) // the table still holds it
			}
		}
		err = tb.replace(fd, null)
	})
	return err
}

// Duplicate returns a new descriptor for the same file as fd.
func Duplicate(t *native.Thread, fd int32) (int32, error) {
	host, err := duplicate(t, fd)
	if err != nil {
		return -1, err
	}
	return Adopt(t, host), nil
}

func duplicate(t *native.Thread, fd int32) (int, error) {
	return With(t, fd, func(f File) (int, error) { return unix.FcntlInt(uintptr(f.Host), unix.F_DUPFD_CLOEXEC, Standard) })
}

// Redirect makes the descriptor to refer to the same file as from, like dup2.
func Redirect(t *native.Thread, from, to int32) error {
	if to >= Standard {
		return Use(t, to, func(target File) error {
			return target.Also(from, func(source File) error {
				target.d.format.Store(0)
				return unix.Dup3(source.Host, target.Host, unix.O_CLOEXEC)
			})
		})
	}
	host, err := duplicate(t, from)
	if err != nil {
		return err
	}
	return tableOf(t.VM()).replace(to, host)
}

// A File is a descriptor that a thread is using, in the blocked state.
type File struct {
	Host int // the system's number for it

	table  *table
	d      *descriptor
	thread int64
	ctx    context.Context // of the call that the thread is serving
}

func noFile(t *native.Thread) File {
	return File{Host: -1, table: tableOf(t.VM()), thread: t.ID, ctx: t.Context()}
}

// Use runs call, in the blocked state, on the file that Java knows as fd.
func Use(t *native.Thread, fd int32, call func(File) error) (err error) {
	none := noFile(t)
	t.Blocking(func() { err = none.Also(fd, call) })
	return err
}

// With is [Use] for a call that has a result.
func With[R any](t *native.Thread, fd int32, call func(File) (R, error)) (result R, err error) {
	err = Use(t, fd, func(f File) (err error) {
		result, err = call(f)
		return err
	})
	return result, err
}

// Also runs call on a second file.
func (f File) Also(fd int32, call func(File) error) error {
	d := f.table.acquire(fd)
	if d == nil {
		return unix.EBADF
	}
	defer f.table.release(d) //nolint:errcheck // if this closes it, the thread that asked for that has gone on
	if d.borrowed && fd != 0 {
		defer f.table.output.Add(1)
	}
	return call(File{d.host, f.table, d, f.thread, f.ctx})
}

// memoryDevices is the major number of /dev/null, /dev/random and their kin.
const memoryDevices = 1

// Format returns the file's type, as the S_IFMT bits of its mode.
func (f File) Format() uint32 {
	format := f.d.format.Load()
	if format == 0 {
		var st unix.Stat_t
		if unix.Fstat(f.Host, &st) == nil {
			if format = st.Mode & unix.S_IFMT; isListing(&st) {
				format = unix.S_IFDIR
			}
			f.d.sink.Store(format == unix.S_IFCHR && unix.Major(st.Rdev) == memoryDevices)
			f.d.format.Store(format)
		}
	}
	return format
}

// Number returns the descriptor in a FileDescriptor, or -1.
func Number(t *native.Thread, fileDescriptor native.Handle) int32 {
	return channel.Number(t, fileDescriptor)
}

// SetNumber puts a descriptor in a FileDescriptor.
func SetNumber(t *native.Thread, fileDescriptor native.Handle, fd int32) {
	t.SetField(fileDescriptor, library.DescriptorNumber, vm.Int(fd))
}

// Pair adopts the two descriptors that a system call makes.
func Pair(t *native.Thread, call func() ([2]int, error)) ([2]int32, error) {
	hosts, err := Get(t, call)
	if err != nil {
		return [2]int32{}, err
	}
	return [2]int32{Adopt(t, hosts[0]), Adopt(t, hosts[1])}, nil
}

// Pipe makes a pipe, with the end for reading first.
func Pipe(t *native.Thread, flags int) ([2]int32, error) {
	return Pair(t, func() (hosts [2]int, err error) {
		err = unix.Pipe2(hosts[:], flags|unix.O_CLOEXEC)
		return hosts, err
	})
}
