package attach

import (
	"fmt"
	"os"
	"strings"
)

// A Server answers the tools for one process.
type Server struct{ operator }

// New returns a server.
func New(handler Handler) *Server { return &Server{operator{handler: handler}} }

// Enqueue begins an operation, and reports whether the reply can go to the tool's pipe.
func (s *Server) Enqueue(operation string, args [3]string, pipe string) bool {
	name, isPipe := strings.CutPrefix(pipe, `\\.\pipe\`)
	if !isPipe || strings.ContainsAny(name, `\/`) || strings.Trim(name, ". ") == "" { // the rest could lead to a file
		return false
	}
	go func() {
		status, reply := s.carryOut(operation, args)
		if to, err := os.OpenFile(pipe, os.O_WRONLY, 0); err == nil { // or else the tool has gone
			defer to.Close()
			_, _ = fmt.Fprintf(to, "%d\n%s", status, reply)
			_ = to.Sync() // which waits until it has read all
		}
	}()
	return true
}
