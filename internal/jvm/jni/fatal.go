//go:build linux || (windows && amd64)

package jni

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

// A mistake is a use of JNI that would damage the heap, or has no meaning.
type mistake string

func misuse(format string, args ...any) { panic(mistake(fmt.Sprintf(format, args...))) }

const fatalPrefix = "FATAL ERROR in native method: "

// failed follows a panic in a call from C. Unless Java was running, a fault comes of C's pointers.
func (e *env) failed(what string, cause any, inJava bool) {
	_, atAddress := cause.(interface{ Addr() uintptr })
	if err, ok := cause.(runtime.Error); !inJava && (atAddress || ok && strings.Contains(err.Error(), "nil")) {
		cause = mistake("an argument is not a valid pointer")
	}
	if m, ok := cause.(mistake); ok {
		cabi.Abort(fatalPrefix + what + ": " + string(m) + "\n" + e.whereabouts())
	}
	e.t.Fail(cause)
	e.unwinding = vm.ErrHalted
}

// fatalError writes what HotSpot does, and where it does.
func fatalError(e *env, f *cabi.Frame) (uint64, error) {
	cabi.Flush()
	fmt.Fprint(e.bridge.vm.Streams().Stdout, fatalPrefix, cabi.String(f.Int[1]), "\n", e.javaStack())
	cabi.Abort("")
	return 0, nil
}

func (p *processState) fatal(message string) {
	if e := p.envOn(cabi.Thread()); e != nil {
		message += "\n" + strings.TrimSuffix(e.whereabouts(), "\n")
	}
	cabi.Abort(fatalPrefix + message + "\n")
}

func (p *processState) envOn(thread uint64) *env {
	for _, b := range p.all() {
		if e := b.envOn(thread); e != nil {
			return e
		}
	}
	return nil
}

// reportCrash leaves alone a crash that may be a host's own.
func (p *processState) reportCrash(c cabi.Crash) {
	e, all := p.envOn(c.Thread), p.all()
	path, _ := cabi.Locate(c.PC)
	if self, _ := os.Executable(); path == self || e == nil && (len(all) == 0 || !all[0].ownsProcess) {
		return
	}
	text := "Native code has crashed: " + c.Signal
	if c.Access {
		text += fmt.Sprintf(" at address %#x", c.Address)
	}
	text += "\nIt was in " + describe(c.PC) + "\n"
	if e == nil {
		cabi.Abort(text + "The thread is its own, and not attached to the VM.\n")
	}
	cabi.Abort(text + e.whereabouts())
}

func describe(address uint64) string {
	if path, function := cabi.Locate(address); path != "" {
		return strings.TrimSuffix(function, "+0x0") + " of " + path
	}
	return fmt.Sprintf("no library, at %#x", address)
}

// whereabouts says how a thread that stands still has come to C.
func (e *env) whereabouts() (text string) {
	if e.function != 0 {
		text = "Java had called " + describe(e.function) + "\n"
	}
	stack := e.javaStack()
	if stack == "" {
		return fmt.Sprintf("%sThread %q has no Java frames.\n", text, e.name)
	}
	return fmt.Sprintf("%sJava stack of thread %q:\n%s", text, e.name, stack)
}

func (e *env) javaStack() string {
	var text strings.Builder
	lines := 0
	for f := range e.t.Walker.Frames() {
		if !e.t.Walker.Hides(f.Method) && lines < e.t.VM().TraceDepth() {
			lines++
			fmt.Fprintf(&text, "\tat %s\n", f)
		}
	}
	return text.String()
}
