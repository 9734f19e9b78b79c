//go:build linux

package attach

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func echo(operation string, args [3]string) ([]byte, error) {
	if operation == "fail" {
		return nil, errors.New("it failed")
	}
	return fmt.Appendf(nil, "%s %q", operation, args), nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder is shorter than t.TempDir, since a socket's path has a limit.
func folder(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "attach")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func listen(t *testing.T, s *Server) *Server {
	t.Cleanup(s.Close)
	must(t, s.Listen())
	return s
}

func dial(t *testing.T, s *Server) *net.UnixConn {
	c, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: s.socket})
	must(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

// ask ignores errors: a server that refuses a request need not read all of it.
func ask(t *testing.T, s *Server, request string) string {
	c := dial(t, s)
	_, _ = io.WriteString(c, request)
	_ = c.CloseWrite()
	reply, _ := io.ReadAll(c)
	return string(reply)
}

const (
	good      = "1\x00op\x00a\x00\x00汉\x00"
	goodReply = "0\nop [\"a\" \"\" \"汉\"]"
)

func TestEachRequestLeavesTheNextUnharmed(t *testing.T) {
	s := listen(t, New(folder(t), 7, echo))
	for _, tt := range []struct{ name, request, want string }{
		{"a failure", "1\x00fail\x00\x00\x00\x00", "-1\nit failed\n"},
		{"another version", "2\x00", "101\n"},
		{"nothing", "", "-1\nThe request is incomplete"},
		{"too few words", "1\x00op\x00", "-1\nThe request is incomplete"},
		{"huge", "1\x00" + strings.Repeat("x", 100*maxRequest) + "\x00\x00\x00\x00", "-1\nThe request is incomplete, or longer"},
	} {
		if got := ask(t, s, tt.request); !strings.HasPrefix(got, tt.want) {
			t.Errorf("%s: got %.80q, want %q", tt.name, got, tt.want)
		}
		if got := ask(t, s, good); got != goodReply {
			t.Errorf("after %s: got %q", tt.name, got)
		}
	}
}

func TestStalledClientsHoldUpNobody(t *testing.T) {
	s := listen(t, New(folder(t), 7, func(operation string, args [3]string) ([]byte, error) {
		if operation == "flood" {
			return make([]byte, 8<<20), nil
		}
		return echo(operation, args)
	}))
	first := dial(t, s)
	for range 3 * maxConnections {
		dial(t, s)
	}
	deaf := dial(t, s)
	_, err := io.WriteString(deaf, "1\x00flood\x00\x00\x00\x00")
	must(t, err)
	_, err = deaf.Read(make([]byte, 1))
	must(t, err)
	if got := ask(t, s, good); got != goodReply {
		t.Errorf("got %q", got)
	}
	if reply, _ := io.ReadAll(first); len(reply) != 0 {
		t.Errorf("the oldest client was not dropped, but told %q", reply)
	}
}

func TestAnotherUserGetsNothing(t *testing.T) {
	dir := folder(t)
	s := New(dir, 7, echo)
	must(t, os.WriteFile(filepath.Join(dir, ".attach_pid7"), nil, 0o600))
	if !s.Requested() {
		t.Error("the user's own trigger is ignored")
	}
	if s.user++; s.Requested() {
		t.Error("another user's trigger counts")
	}
	if got := ask(t, listen(t, s), good); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestTheSocketReplacesOnlyADeadOne(t *testing.T) {
	dir := folder(t)
	first := listen(t, New(dir, 7, echo))
	second := New(dir, 7, echo)
	if err := second.Listen(); err == nil {
		t.Error("a live socket was replaced")
	}
	if second.Close(); ask(t, first, good) != goodReply {
		t.Error("the first server was harmed")
	}
	first.listener.Close() // as if its process had been killed
	third := listen(t, New(dir, 7, echo))
	must(t, os.Remove(third.socket))
	if got := ask(t, listen(t, third), good); got != goodReply {
		t.Errorf("after the socket was removed: got %q", got)
	}
	third.Close()

	must(t, os.Symlink("elsewhere", third.socket))
	if err := New(dir, 7, echo).Listen(); err == nil {
		t.Error("a link was replaced or followed")
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("stray files among %v", entries)
	}
}
