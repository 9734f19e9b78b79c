package attach

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/socket"
)

const (
	maxRequest     = 64 << 10
	maxConnections = 32
	requestTimeout = 10 * time.Second
	replyTimeout   = 10 * time.Minute // a person may be paging through it
	acceptPause    = 100 * time.Millisecond
)

const statusBadVersion = 101

// A Server answers the tools for one process.
type Server struct {
	socket   string
	triggers []string
	user     int
	operator

	mu       sync.Mutex
	listener *net.UnixListener
	clients  []*net.UnixConn // oldest first
	closed   bool
}

// New returns a server that does not listen yet. It removes the socket of an
// earlier process with the same id, to which tools would try to connect.
func New(folder string, pid int, handler Handler) *Server {
	trigger := fmt.Sprintf(".attach_pid%d", pid)
	s := &Server{
		socket:   filepath.Join(folder, fmt.Sprintf(".java_pid%d", pid)),
		triggers: []string{trigger, filepath.Join(folder, trigger)},
		user:     os.Geteuid(), operator: operator{handler: handler},
	}
	s.removeStale(s.socket)
	return s
}

// owns reports whether the user has a file of some type at path.
func (s *Server) owns(path string, kind fs.FileMode) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == kind && files.OwnedBy(info, s.user)
}

// removeStale leaves a socket that answers: containers that share the folder can have equal ids.
func (s *Server) removeStale(path string) {
	if s.owns(path, fs.ModeSocket) && socket.Abandoned(path) {
		os.Remove(path)
	}
}

// Requested reports whether a tool of the same user has left a trigger file.
func (s *Server) Requested() bool {
	const regular = 0
	return slices.ContainsFunc(s.triggers, func(path string) bool { return s.owns(path, regular) })
}

// Listen opens the socket, unless it is there. A cleaner of the folder may have removed it.
func (s *Server) Listen() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.listener != nil && s.owns(s.socket, fs.ModeSocket) {
		return nil
	}
	// A tool checks the socket's mode and group as soon as it appears, so it is
	// made under another name. Linking, unlike renaming, replaces nothing.
	private := s.socket + ".tmp"
	s.removeStale(private)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: private})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	defer os.Remove(private)
	if err = errors.Join(os.Chmod(private, 0o600), os.Lchown(private, -1, os.Getegid())); err == nil {
		err = os.Link(private, s.socket)
	}
	if err != nil {
		listener.Close()
		return err
	}
	if s.listener != nil {
		s.listener.Close()
	}
	s.listener = listener
	go s.accept(listener)
	return nil
}

// Close removes the socket. A reply that is on its way may still arrive.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener != nil && !s.closed {
		os.Remove(s.socket)
		s.listener.Close()
	}
	s.closed = true
}

func (s *Server) accept(listener *net.UnixListener) {
	for {
		c, err := listener.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors or memory, for now
			time.Sleep(acceptPause)
		case !socket.IsFrom(c, s.user):
			c.Close()
		default:
			s.admit(c)
			go s.serve(c)
		}
	}
}

// admit makes room for a client by dropping the oldest.
func (s *Server) admit(c *net.UnixConn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.clients) == maxConnections {
		s.clients[0].Close()
		s.clients = s.clients[1:]
	}
	s.clients = append(s.clients, c)
}

func (s *Server) dismiss(c *net.UnixConn) {
	c.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients = slices.DeleteFunc(s.clients, func(other *net.UnixConn) bool { return other == c })
}

func (s *Server) serve(c *net.UnixConn) {
	defer s.dismiss(c)
	_ = c.SetReadDeadline(time.Now().Add(requestTimeout)) // if the connection is closed, so says the read
	status, reply := s.answer(c)
	_ = c.SetWriteDeadline(time.Now().Add(replyTimeout))
	_, _ = (&net.Buffers{fmt.Appendf(nil, "%d\n", status), reply}).WriteTo(c) // the client may have gone
}

func (s *Server) answer(request io.Reader) (status int, reply []byte) {
	in := bufio.NewReader(io.LimitReader(request, maxRequest))
	var words [5]string
	for i := range words {
		word, err := in.ReadString(0)
		if err != nil {
			return statusFailed, fmt.Appendf(nil, "The request is incomplete, or longer than %d bytes\n", maxRequest)
		}
		if words[i] = strings.TrimSuffix(word, "\x00"); words[0] != "1" {
			return statusBadVersion, nil
		}
	}
	return s.carryOut(words[1], [3]string(words[2:]))
}
