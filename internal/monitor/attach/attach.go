// Package attach is the VM's end of the protocol of jcmd, jmap, jstack and jinfo.
//
// On Linux, a tool that finds no socket leaves a trigger file and sends SIGQUIT, upon which
// the VM opens one. A connection carries one request: five strings that end in
// NUL, which are the version, the operation and three arguments. The reply is a
// status, a newline and text. On Windows, it starts a thread in the process, which
// hands over the request and the name of a pipe for the reply.
//
// Invariants:
//
//  1. Only the VM's own user is answered, or on Windows whoever may start that thread.
//  2. Requests are carried out one at a time, and no client is waited for
//     meanwhile. So a stalled one holds up neither the program nor another.
//  3. A socket's open connections, and the memory and time given to each, are bounded.
package attach

import (
	"fmt"
	"sync"
)

// The statuses of a reply.
const (
	statusOK     = 0
	statusFailed = -1
)

// A Handler carries out an operation. An error's text is sent as a failure.
type Handler func(operation string, args [3]string) (reply []byte, err error)

type operator struct {
	handler  Handler
	handling sync.Mutex
}

func (o *operator) carryOut(operation string, args [3]string) (status int, reply []byte) {
	o.handling.Lock()
	defer o.handling.Unlock()
	reply, err := o.handler(operation, args)
	if err != nil {
		return statusFailed, fmt.Appendln(nil, err)
	}
	return statusOK, reply
}
