// Package diagnostic carries out what jcmd, jmap, jstack, jinfo and SIGQUIT ask for.
//
// Each request runs on a thread of its own that Java does not see, and writes
// to memory: no client is waited for while the program is stopped.
//
// Invariant: only the requests for properties and agents allocate in the Java heap.
// The others change nothing but by the collections that they ask for, and work when
// the heap is full.
package diagnostic

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/jvm/threaddump"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/monitor/gclog"
	"github.com/tenure/tenure/internal/monitor/hprof"
	"github.com/tenure/tenure/internal/version"
)

// A Service answers for one VM.
type Service struct {
	VM         *vm.VM
	JDK        string          // the version of the class library
	PrintFlags func(io.Writer) // the table of all flags
	// Explain traces a recorded VM, and returns the function that explains it.
	Explain func(*vm.Thread) (func() (string, error), error)
}

// A request is one in progress.
type request struct {
	*Service
	t     *vm.Thread
	out   *bytes.Buffer
	later *[]func() (string, error) // output to be made outside the VM
}

func (s *Service) run(work func(request) error) ([]byte, error) {
	var out bytes.Buffer
	var later []func() (string, error)
	err := s.VM.Inspect(func(t *vm.Thread) error { return work(request{s, t, &out, &later}) })
	for _, words := range later {
		text, failure := words()
		out.WriteString(text)
		err = errors.Join(err, failure)
	}
	return out.Bytes(), err
}

// Answer carries out an operation of the attach protocol.
func (s *Service) Answer(operation string, args [3]string) ([]byte, error) {
	return s.run(func(r request) error { return r.operate(operation, args) })
}

// Quit returns what SIGQUIT prints: the threads and the heap. It is empty once the VM has halted.
func (s *Service) Quit() []byte {
	text, _ := s.run(func(r request) error {
		r.printThreads(r.isOn("PrintConcurrentLocks"))
		r.line("Heap")
		r.printHeap()
		r.line("")
		if r.isOn("PrintClassHistogram") {
			r.printHistogram(true)
		}
		return nil
	})
	return text
}

func (r request) line(format string, args ...any) { fmt.Fprintf(r.out, format+"\n", args...) }

func (r request) operate(operation string, args [3]string) error {
	switch operation {
	case "jcmd":
		return r.runCommands(args[0])
	case "threaddump":
		r.printThreads(strings.Contains(args[0], "l"))
	case "inspectheap":
		live, err := isLive(operation, args[0])
		if err != nil {
			return err
		}
		return r.inspectHeap(live, args[1])
	case "dumpheap":
		return r.dumpHeap(args[0], args[1], args[2])
	case "printflag":
		if f, ok := r.VM.Flag(args[0]); ok {
			r.line("%s", asOption(f))
		} else {
			r.line("no such flag '%s'", args[0])
		}
	case "setflag":
		if f, ok := r.VM.Flag(args[0]); ok && !f.Writeable {
			return fmt.Errorf("flag '%s' cannot be changed", args[0])
		}
		return r.setFlag(args[0], args[1], vm.ByAttach)
	case "load":
		return r.loadAgent(args[0], args[2])
	case "properties":
		return r.printProperties("serializePropertiesToByteArray")
	case "agentProperties":
		return r.printProperties("serializeAgentPropertiesToByteArray")
	default:
		return fmt.Errorf("Operation %s not recognized!", operation)
	}
	return nil
}

func isLive(operation, option string) (bool, error) {
	if option != "" && option != "-live" && option != "-all" {
		return false, fmt.Errorf("Invalid argument to %s operation: %s", operation, option)
	}
	return option != "-all", nil
}

func (r request) dumpHeap(path, option, level string) (err error) {
	dump := hprof.Request{Path: path}
	if dump.Live, err = isLive("dumpheap", option); err != nil {
		return err
	}
	if level != "" {
		if dump.GzipLevel, err = gzipLevel(level); err != nil {
			return err
		}
	}
	dump.Report(r.t, r.out)
	return nil
}

func gzipLevel(text string) (int, error) {
	level, err := strconv.Atoi(text)
	if err != nil || level < 1 || level > 9 {
		return 0, fmt.Errorf("Compression level out of range (1-9): %s", text)
	}
	return level, nil
}

func (r request) printThreads(synchronizers bool) {
	r.line("%s\nFull thread dump %s (%s on JDK %s):\n", time.Now().Format(time.DateTime), vm.Name, version.String(), r.JDK)
	threaddump.Print(r.t, r.out, synchronizers)
}

func (r request) printHeap() {
	r.t.StopOthers(func() { gclog.DescribeHeap(r.VM.Heap.Layout(), r.line) })
}

func (r request) isOn(name string) bool {
	f, _ := r.VM.Flag(name)
	return f.Value == "true"
}

func (r request) setFlag(name, value string, by vm.Origin) error {
	switch f, ok := r.VM.Flag(name); {
	case !ok:
		return fmt.Errorf("flag %s does not exist", name)
	case !f.Writeable:
		return errors.New("only 'writeable' flags can be set")
	case value == "":
		return errors.New("flag value is missing")
	}
	return r.t.SetFlag(name, value, by)
}

func asOption(f vm.Flag) string {
	switch {
	case f.Kind != vm.ToggleFlag:
		return "-XX:" + f.Name + "=" + f.Value
	case f.Value == "true":
		return "-XX:+" + f.Name
	}
	return "-XX:-" + f.Name
}

// printProperties has a method of the library write them.
// dumpThreadsCommand leaves the work to the library, which alone knows the virtual threads.
func (r request) dumpThreadsCommand(a arguments) error {
	if r.VM.JavaVersion() < 21 {
		return illegal("Thread.dump_to_file needs JDK 21 or later; use Thread.print")
	}
	method := "dumpThreads"
	if a.options["-format"] == "json" {
		method += "ToJson"
	}
	return r.t.AsService(listenerName, func() error {
		path, err := r.t.NewString(a.operand)
		if err != nil {
			return err
		}
		reply, err := r.t.CallLibrary("jdk/internal/vm/ThreadDumper", method+"(Ljava/lang/String;Z)[B", path.Value(), vm.Bool(a.on("-overwrite")))
		if err == nil {
			r.out.Write(vm.CopyOut[byte](r.t, reply.Handle()))
		}
		return err
	})
}

func (r request) printProperties(method string) error {
	return r.t.AsService(listenerName, func() error {
		text, err := r.t.CallLibrary("jdk/internal/vm/VMSupport", method+"()[B")
		if err == nil {
			r.out.Write(vm.CopyOut[byte](r.t, text.Handle()))
		}
		return err
	})
}
