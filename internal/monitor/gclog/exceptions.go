package gclog

import (
	"fmt"

	"github.com/tenure/tenure/internal/jvm/vm"
)

// LogsExceptions reports whether any output wants the log to be a [vm.ExceptionLog].
func (l *Log) LogsExceptions() bool { return l.wants(tagExceptions) }

// Thrown implements [vm.ExceptionLog]. Tenure's numbers for the method and the thread stand where HotSpot has addresses.
func (l *Log) Thrown(e vm.Throwing) {
	message, engine, m := "", "interpreter", e.Method
	if e.HasMessage {
		message = ": " + e.Message
	}
	if e.Compiled {
		engine = "compiled"
	}
	method := fmt.Sprintf("{method} {0x%016x} '%s' '%s' in '%s'", m.Entry, m.Name, m.Descriptor, m.Class.Name)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.printf(info, tagExceptions, "Exception <a '%s'{0x%016x}%s>\n thrown in %s method <%s>\n at bci %d for thread 0x%016x (%s)",
		e.Class.Name, e.Address, message, engine, method, e.BCI, e.ThreadID, e.ThreadName)
}

// Caught implements [vm.ExceptionLog].
func (l *Log) Caught(e vm.Throwing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.printf(info, tagExceptions, `Found matching handler for exception of type "%s" in method "%s" at BCI: %d`, e.Class.JavaName(), e.Method.Name, e.BCI)
}
