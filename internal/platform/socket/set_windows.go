package socket

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

// A Set watches many sockets at a cost that goes by their events, as epoll does. It reports
// a state, not a change: a socket that stays ready is reported by each wait.
//
// Each socket has at most one request with the driver, which completes to the set's port. One
// that has been reported is asked again when the next wait begins, so that the answer is fresh.
type Set struct {
	Port windows.Handle

	mu        sync.Mutex
	watches   map[windows.Handle]*watch
	idle      []*watch             // to be asked about; some may have been removed or asked since
	asked     map[uintptr]question // by ID, until the port has told of their end
	lastID    uintptr
	waiters   int
	devices   []windows.Handle
	vacancies []windows.Handle // a device for each further request that it should take
}

// requestsPerDevice is small because cancelling one searches all of its device's.
const requestsPerDevice = 32

type watch struct {
	socket, base windows.Handle
	events       Events // none once a watch for one report has had it
	once         bool
	request      *Request // nil if it is idle
}

type question struct {
	*Request
	of *watch
}

// Ready is what a wait reports of a socket.
type Ready struct {
	Socket windows.Handle
	Events Events
}

// NewSet makes an empty set.
func NewSet() (*Set, error) {
	port, err := windows.CreateIoCompletionPort(windows.InvalidHandle, 0, 0, math.MaxUint32)
	return &Set{Port: port, watches: map[windows.Handle]*watch{}, asked: map[uintptr]question{}}, err
}

// Has reports whether a socket is in the set.
func (s *Set) Has(socket windows.Handle) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watches[socket] != nil
}

// Put adds a socket, or changes its events. They may be wanted only once.
func (s *Set) Put(socket, base windows.Handle, events Events, once bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.watches[socket]; w != nil && w.events == events {
		w.once = once
		return nil
	}
	s.remove(socket)
	w := &watch{socket: socket, base: base, events: events, once: once}
	s.watches[socket] = w
	if s.waiters > 0 {
		return s.ask(w)
	}
	s.idle = append(s.idle, w)
	return nil
}

// Remove reports whether the socket was in the set.
func (s *Set) Remove(socket windows.Handle) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.remove(socket)
}

func (s *Set) remove(socket windows.Handle) bool {
	w := s.watches[socket]
	if w == nil {
		return false
	}
	delete(s.watches, socket)
	if w.events = 0; w.request != nil {
		w.request.Cancel()
	}
	return true
}

func (s *Set) vacancy() (device windows.Handle, err error) {
	if len(s.vacancies) == 0 {
		name, _ := windows.NewNTUnicodeString(`\Device\Afd\Tenure`) // the last part is free to choose
		attributes := windows.OBJECT_ATTRIBUTES{Length: uint32(unsafe.Sizeof(windows.OBJECT_ATTRIBUTES{})), ObjectName: name}
		if err := windows.NtCreateFile(&device, windows.SYNCHRONIZE, &attributes, new(windows.IO_STATUS_BLOCK), nil, 0,
			windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, windows.FILE_OPEN, 0, 0, 0); err != nil {
			return 0, err.(windows.NTStatus).Errno()
		}
		if _, err := windows.CreateIoCompletionPort(device, s.Port, 0, 0); err != nil {
			_ = windows.CloseHandle(device)
			return 0, err
		}
		s.devices, s.vacancies = append(s.devices, device), slices.Repeat([]windows.Handle{device}, requestsPerDevice)
	}
	last := len(s.vacancies) - 1
	device, s.vacancies = s.vacancies[last], s.vacancies[:last]
	return device, nil
}

// ask drops a socket that has been closed, as epoll does.
func (s *Set) ask(w *watch) (err error) {
	r := NewRequest(math.MaxInt64, Entry{Socket: w.base, Events: w.events | Closed})
	if r.device, err = s.vacancy(); err != nil {
		return err
	}
	s.lastID++
	status := r.start(0, s.lastID)
	if !failed(status) {
		w.request, s.asked[s.lastID] = r, question{r, w}
		return nil
	}
	s.vacancies = append(s.vacancies, r.device)
	if status == windows.STATUS_INVALID_HANDLE || status == windows.STATUS_OBJECT_TYPE_MISMATCH {
		s.remove(w.socket)
		return nil
	}
	return status.Errno()
}

func (s *Set) askIdle() error {
	for i, w := range s.idle {
		if w.events != 0 && w.request == nil {
			if err := s.ask(w); err != nil {
				s.idle = s.idle[i:]
				return err
			}
		}
	}
	clear(s.idle)
	s.idle = s.idle[:0]
	return nil
}

// settle takes the end of a request, and returns what there is to report.
func (s *Set) settle(id uintptr) Ready {
	q := s.asked[id]
	delete(s.asked, id)
	s.vacancies = append(s.vacancies, q.device)
	w, came := q.of, Events(0)
	w.request = nil
	switch status := q.status.Status; {
	case w.events == 0:
		return Ready{}
	case status == windows.STATUS_CANCELLED:
	case failed(status):
		came = ConnectFailed
	case q.header().count > 0:
		came = q.entries[1].Events
	}
	if came&Closed != 0 {
		s.remove(w.socket)
		return Ready{}
	}
	if came &= w.events; came != 0 && w.once {
		w.events = 0
	} else {
		s.idle = append(s.idle, w)
	}
	return Ready{w.socket, came}
}

// A completion is OVERLAPPED_ENTRY.
type completion struct {
	_  uintptr
	id uintptr // 0 from Wake
	_  [2]uintptr
}

var getCompletions = dll.Kernel32("GetQueuedCompletionStatusEx")

func (s *Set) take(into []completion, millis uint32) ([]completion, error) {
	var n uint32
	err := dll.Check(getCompletions.Call(uintptr(s.Port), uintptr(unsafe.Pointer(&into[0])), uintptr(len(into)), uintptr(unsafe.Pointer(&n)), uintptr(millis), 0))
	if err != nil {
		return nil, err
	}
	return into[:n], nil
}

// Wait reports up to limit sockets, or none if the time runs out. After [Set.Wake] it may fail
// with ERROR_OPERATION_ABORTED. The longest duration is no limit.
func (s *Set) Wait(limit int, timeout time.Duration) (ready []Ready, err error) {
	room := make([]completion, min(limit, 64))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiters++
	defer func() { s.waiters-- }()
	for start := time.Now(); len(ready) < limit; {
		var millis uint32 // once there is something to report, it only takes what else has come
		if len(ready) == 0 {
			if err := cmp.Or(err, s.askIdle()); err != nil {
				return nil, err
			}
			millis = windows.INFINITE
			if timeout != math.MaxInt64 {
				millis = uint32(min(math.Ceil(max(timeout-time.Since(start), 0).Seconds()*1000), math.MaxInt32))
			}
		}
		s.mu.Unlock()
		asked := min(len(room), limit-len(ready))
		ended, failure := s.take(room[:asked], millis)
		s.mu.Lock()
		if failure == windows.WAIT_TIMEOUT {
			break
		} else if failure != nil {
			return ready, failure
		}
		for _, c := range ended {
			if c.id == 0 {
				err = windows.ERROR_OPERATION_ABORTED
			} else if r := s.settle(c.id); r.Events != 0 {
				ready = append(ready, r)
			}
		}
		if len(ready) > 0 && len(ended) < asked {
			break
		}
	}
	return ready, nil
}

// Wake ends a wait, or the next.
func (s *Set) Wake() { _ = windows.PostQueuedCompletionStatus(s.Port, 0, 0, nil) } // only a lack of memory prevents it

// Close ends the set, on which nobody may be waiting.
func (s *Set) Close() (err error) {
	for _, q := range s.asked {
		q.Cancel()
	}
	for room := make([]completion, 64); len(s.asked) > 0 && err == nil; { // until the driver writes to none
		var ended []completion
		ended, err = s.take(room, windows.INFINITE)
		for _, c := range ended {
			delete(s.asked, c.id)
		}
	}
	for _, h := range append(s.devices, s.Port) {
		err = errors.Join(err, windows.CloseHandle(h))
	}
	return err
}
