//go:build windows

// Package win32 is what the natives that call Windows share: handles, waiting,
// wide strings, the texts of errors and the VM's mounted files.
//
// Java knows a handle by the system's value for it.
//
// Invariants:
//
//  1. Java reaches only the handles in its VM's table. They are closed when the
//     VM halts. Once the process's own VM has run C, which may hand Java a handle,
//     any joins the table as it is used.
//  2. The system's handle is closed only once no call is using it, so a value
//     that the system reuses never reaches the wrong object.
//  3. A system call that may take time is made in the blocked state, and on
//     memory outside the Java heap. One that waits for a peer goes through [File.Wait].
//  4. The system writes to an overlapped call's memory until a port has told of its end. So
//     such a call goes through [File.Begin], and the VM's memory outlasts its ports.
package win32

import (
	"context"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	// Invalid is Java's value for no handle.
	Invalid = -1
	// Standard is the number of standard streams.
	Standard = 3
)

// A Closer ends one kind of handle, such as [windows.CloseHandle] or [windows.Closesocket].
type Closer func(windows.Handle) error

type entry struct {
	handle windows.Handle
	close  Closer
	state  any                   // what its natives keep of it
	kind   atomic.Uint32         // its FILE_TYPE; 0 until that is needed
	output bool                  // it is standard output or error
	port   atomic.Pointer[entry] // where its completions go

	closing context.Context // ends when it leaves the table
	leave   context.CancelFunc
	users   int // calls in progress, a port's handles, and the table itself; guarded by the table
}

// A table holds a VM's handles.
type table struct {
	once     sync.Once
	code     vm.NativeCode // may be nil
	output   *atomic.Uint64
	done     <-chan struct{}
	running  context.Context // ends when the VM halts
	standard [Standard]int64

	mu   sync.Mutex
	open map[int64]*entry // nil once the VM has halted
}

func tableOf(v *vm.VM) *table {
	tb := vm.State[table](v)
	tb.once.Do(func() {
		tb.mu.Lock()
		defer tb.mu.Unlock()
		running, halt := context.WithCancel(context.Background())
		go func() {
			<-v.Done()
			halt()
		}()
		tb.code, tb.output, tb.done, tb.running, tb.open = v.NativeCode(), v.OutputUses(), v.Done(), running, map[int64]*entry{}
		for i, f := range []*os.File{v.Streams().Stdin, v.Streams().Stdout, v.Streams().Stderr} {
			tb.standard[i] = Invalid
			if e := tb.standardEntry(f, native.OwnsProcess(v)); e != nil {
				tb.standard[i], e.output = int64(e.handle), i > 0
			}
		}
	})
	return tb
}

// standardEntry gives each stream a handle of its own, since Java may close one and use another.
func (tb *table) standardEntry(f *os.File, ownsProcess bool) *entry {
	if f == nil {
		h, err := OpenNull()
		if err != nil {
			return nil
		}
		return tb.add(h, windows.CloseHandle)
	}
	h := windows.Handle(f.Fd())
	if h == 0 || h == windows.InvalidHandle { // the process was started without it
		return nil
	}
	if ownsProcess && ownStreams(h) == 1 { // a parent may give one handle for two
		return tb.add(h, func(windows.Handle) error { return f.Close() }) // so that its peer sees the end
	}
	own, err := Duplicate(h, false)
	if err != nil {
		return nil
	}
	return tb.add(own, windows.CloseHandle)
}

// Duplicate returns another handle for the same object, which is the caller's to close.
func Duplicate(h windows.Handle, inheritable bool) (own windows.Handle, err error) {
	err = windows.DuplicateHandle(windows.CurrentProcess(), h, windows.CurrentProcess(), &own, 0, inheritable, windows.DUPLICATE_SAME_ACCESS)
	return own, err
}

// OpenNull opens the null device.
func OpenNull() (windows.Handle, error) {
	return windows.CreateFile(windows.StringToUTF16Ptr(os.DevNull), windows.GENERIC_READ|windows.GENERIC_WRITE,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, nil, windows.OPEN_EXISTING, 0, 0)
}

// add needs the table to be locked.
func (tb *table) add(h windows.Handle, closer Closer) *entry {
	e := &entry{handle: h, close: closer, users: 1}
	e.closing, e.leave = context.WithCancel(tb.running)
	tb.open[int64(h)] = e
	return e
}

// Close implements [io.Closer], for when the VM halts. The process's own standard streams outlast it.
func (tb *table) Close() error {
	tb.mu.Lock()
	open := tb.open
	tb.open = nil
	tb.mu.Unlock()
	for _, e := range open {
		if e.leave(); ownStreams(e.handle) == 0 {
			_ = tb.release(e) // nobody is left to tell
		}
	}
	return nil
}

// ownStreams counts the process's standard streams that have a handle.
func ownStreams(h windows.Handle) (n int) {
	for _, stream := range []windows.Handle{windows.Stdin, windows.Stdout, windows.Stderr} {
		if h == stream {
			n++
		}
	}
	return n
}

func (tb *table) find(h int64) *entry {
	if tb.open[h] == nil && tb.open != nil && h > 0 && tb.code != nil && tb.code.SharesProcess() {
		if _, err := windows.GetFileType(windows.Handle(h)); err == nil {
			tb.add(windows.Handle(h), windows.CloseHandle)
		}
	}
	return tb.open[h]
}

func (tb *table) acquire(h int64) *entry {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	e := tb.find(h)
	if e != nil {
		e.users++
	}
	return e
}

func (tb *table) release(e *entry) error {
	tb.mu.Lock()
	e.users--
	last := e.users == 0
	tb.mu.Unlock()
	if !last {
		return nil
	}
	if port := e.port.Load(); port != nil {
		defer tb.release(port) //nolint:errcheck // as in Also
	}
	return e.close(e.handle)
}

// Adopt gives the VM a handle that was just made, and returns Java's value for it.
func Adopt(t *native.Thread, h windows.Handle, closer Closer) int64 {
	return AdoptWith(t, h, closer, nil)
}

// AdoptWith is [Adopt] for a handle with a value that [File.State] returns.
func AdoptWith(t *native.Thread, h windows.Handle, closer Closer, state any) int64 {
	tb := tableOf(t.VM())
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if tb.open == nil {
		_ = closer(h) // the thread is about to unwind
	} else {
		tb.add(h, closer).state = state
	}
	return int64(h)
}

// Create adopts the handle that a system call returns, which CloseHandle ends.
func Create(t *native.Thread, call func() (windows.Handle, error)) (int64, error) {
	h, err := Get(t, call)
	if err != nil {
		return Invalid, err
	}
	return Adopt(t, h, windows.CloseHandle), nil
}

// Close closes a handle, and ends the waits on it.
func Close(t *native.Thread, h int64) error {
	tb := tableOf(t.VM())
	return Do(t, func() error {
		tb.mu.Lock()
		e := tb.find(h)
		delete(tb.open, h)
		tb.mu.Unlock()
		if e == nil {
			return windows.ERROR_INVALID_HANDLE
		}
		e.leave()
		return tb.release(e)
	})
}

// StandardHandle returns the handle of standard input (0), output (1) or error (2), or [Invalid].
func StandardHandle(v *vm.VM, stream int32) int64 {
	if stream < 0 || stream >= Standard {
		return Invalid
	}
	return tableOf(v).standard[stream]
}

// A File is a handle of any kind that a thread is using, in the blocked state.
type File struct {
	Handle windows.Handle

	table *table
	e     *entry
	ctx   context.Context // of the call that the thread is serving
}

// Use runs call, in the blocked state, on the object that Java knows as h.
func Use(t *native.Thread, h int64, call func(File) error) error {
	none := File{table: tableOf(t.VM()), ctx: t.Context()}
	return Do(t, func() error { return none.Also(h, call) })
}

// With is [Use] for a call that has a result.
func With[R any](t *native.Thread, h int64, call func(File) (R, error)) (result R, err error) {
	err = Use(t, h, func(f File) (err error) {
		result, err = call(f)
		return err
	})
	return result, err
}

// Also runs call on a second handle.
func (f File) Also(h int64, call func(File) error) error {
	e := f.table.acquire(h)
	if e == nil {
		return windows.ERROR_INVALID_HANDLE
	}
	defer f.table.release(e) //nolint:errcheck // if this closes it, the thread that asked for that has gone on
	if e.output {
		defer f.table.output.Add(1)
	}
	return call(File{e.handle, f.table, e, f.ctx})
}

// State returns what was given to [AdoptWith], or nil.
func (f File) State() any { return f.e.state }

// Type returns what GetFileType says.
func (f File) Type() uint32 {
	kind := f.e.kind.Load()
	if kind == windows.FILE_TYPE_UNKNOWN {
		kind, _ = windows.GetFileType(f.Handle) // a failure leaves it unknown
		f.e.kind.Store(kind)
	}
	return kind
}

// Stored reports whether the file's bytes are on a disk, so that no call on it waits for a peer.
func (f File) Stored() bool { return f.Type() == windows.FILE_TYPE_DISK }

// HandleOf returns the handle in a FileDescriptor, or [Invalid]. A socket's is in its field fd instead.
func HandleOf(t *native.Thread, fileDescriptor native.Handle) int64 {
	if fileDescriptor == native.Null {
		return Invalid
	}
	return t.Field(fileDescriptor, library.DescriptorHandle).Long()
}

// SetHandle puts a handle in a FileDescriptor.
func SetHandle(t *native.Thread, fileDescriptor native.Handle, h int64) {
	t.SetField(fileDescriptor, library.DescriptorHandle, vm.Long(h))
}
