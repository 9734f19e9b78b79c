package socket

import (
	"math"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

// Windows tells of readiness through its driver for sockets, AFD, as select does within.
// Unlike select, a request to the driver can be cancelled, and can complete to a port.

// Events are what a socket may be ready for.
type Events uint32

// The driver's events.
const (
	Receive Events = 1 << iota
	ReceiveUrgent
	Send
	Disconnect // the peer has ended its output
	Abort
	Closed // by this process
	_
	Accept
	ConnectFailed

	// Readable and Writable are all the events after which a read, or a write, does not wait.
	Readable = Receive | Accept | Disconnect | Abort | ConnectFailed
	Writable = Send | Abort | ConnectFailed
)

var (
	ntDeviceIoControlFile = dll.Function("ntdll.dll", "NtDeviceIoControlFile")
	ntCancelIoFileEx      = dll.Function("ntdll.dll", "NtCancelIoFileEx")
)

// An Entry is AFD_POLL_HANDLE_INFO.
type Entry struct {
	Socket windows.Handle // a [Base]
	Events Events
	_      windows.NTStatus
}

// header begins AFD_POLL_INFO. It is the size of an Entry.
type header struct {
	timeout   int64 // in 100 ns, and negative to count from now
	count     uint32
	exclusive uint32
}

// A Request is one question to the driver, which writes to it until it completes. So it
// must stay reachable until then.
type Request struct {
	status  windows.IO_STATUS_BLOCK
	entries []Entry // the first is the header
	device  windows.Handle
}

// Base returns the driver's own handle for a socket, which a layered provider may hide.
func Base(s windows.Handle) windows.Handle {
	const sioBaseHandle = 0x48000022
	var base windows.Handle
	if windows.WSAIoctl(s, sioBaseHandle, nil, 0, (*byte)(unsafe.Pointer(&base)), uint32(unsafe.Sizeof(base)), new(uint32), nil, 0) != nil {
		return s
	}
	return base
}

// NewRequest prepares to ask about at least one socket. The longest duration is no limit.
func NewRequest(timeout time.Duration, entries ...Entry) *Request {
	r := &Request{entries: append(make([]Entry, 1, 1+len(entries)), entries...), device: entries[0].Socket}
	*r.header() = header{timeout: -int64(timeout / 100), count: uint32(len(entries))}
	if timeout == math.MaxInt64 {
		r.header().timeout = math.MaxInt64
	}
	return r
}

func (r *Request) header() *header { return (*header)(unsafe.Pointer(&r.entries[0])) }

// start returns the status of the request's beginning. It completes to the event, or else to
// the device's port with the ID.
func (r *Request) start(event windows.Handle, id uintptr) windows.NTStatus {
	const ioctlPoll = 0x12024
	size := uintptr(len(r.entries)) * unsafe.Sizeof(Entry{})
	r.status.Status = windows.STATUS_PENDING
	status, _, _ := ntDeviceIoControlFile.Call(uintptr(r.device), uintptr(event), 0, id, uintptr(unsafe.Pointer(&r.status)), ioctlPoll,
		uintptr(unsafe.Pointer(&r.entries[0])), size, uintptr(unsafe.Pointer(&r.entries[0])), size)
	return windows.NTStatus(status)
}

// Cancel ends the request, if the driver has it. Any goroutine may call it.
func (r *Request) Cancel() {
	var outcome windows.IO_STATUS_BLOCK
	_, _, _ = ntCancelIoFileEx.Call(uintptr(r.device), uintptr(unsafe.Pointer(&r.status)), uintptr(unsafe.Pointer(&outcome)))
}

func failed(status windows.NTStatus) bool { return int32(status) < 0 }

// Run waits, and returns the sockets that have events: none if the time ran out.
func (r *Request) Run() ([]Entry, error) {
	event, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(event) //nolint:errcheck // it is open
	status := r.start(event, 0)
	if status == windows.STATUS_PENDING {
		if _, err := windows.WaitForSingleObject(event, windows.INFINITE); err != nil {
			return nil, err
		}
		status = r.status.Status
	}
	if failed(status) {
		return nil, status.Errno()
	}
	return r.entries[1 : 1+r.header().count], nil
}
