package jit

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A slowness is a kind of entry in the list of -XX:+PrintSlowCode.
type slowness int

const (
	interpreted slowness = iota
	deoptimized
	callsGo
)

// The headings of the list, and the least counts that it shows.
var slownesses = [...]struct {
	heading string
	least   int64
}{
	interpreted: {"Hot code that is not compiled (calls and trips)", 10_000},
	deoptimized: {"Repeated ways back to the interpreter", 200},
	callsGo:     {"Hot calls of Go from compiled code", 10_000},
}

type slowPlace struct {
	kind   slowness
	method *class.Method
	bci    int // or -1 for the whole method
	why    string
}

// A slowList counts what keeps a program from running as machine code. It is written when the VM halts.
type slowList struct {
	mu     sync.Mutex
	out    io.Writer
	counts map[slowPlace]int64

	noCompiler bool // so nothing is counted
}

func newSlowList(machine *vm.VM) *slowList {
	l := vm.State[slowList](machine)
	l.out, l.counts = machine.Streams().Stdout, map[slowPlace]int64{}
	return l
}

func (l *slowList) add(place slowPlace, n int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.counts[place] += n
}

func (l *slowList) addAt(kind slowness, at *vm.Scope, why string) {
	l.add(slowPlace{kind, at.Code.Method, at.Code.BCI(at.Index), why}, 1)
}

// noteExit counts a stop for Go, unless all code makes such stops.
func (l *slowList) noteExit(exit *regalloc.Exit) {
	if l != nil && exit.Scope != nil && exit.Op != ssa.Poll && exit.Op != ssa.New && exit.Op != ssa.NewArray {
		l.addAt(callsGo, exit.Scope, "slow path of "+exit.Op.String())
	}
}

func (l *slowList) noteDeoptimization(u *unit, exit *regalloc.Exit) {
	switch {
	case l == nil:
	case u.invalid:
		l.addAt(deoptimized, exit.Scope, "invalidated")
	case exit.Reason == ssa.Lengthened && !exit.Scope.Code.Has(exit.Scope.Index, ir.Misled): // the loop was only watched
		l.addAt(deoptimized, exit.Scope, ssa.Outgrown.String())
	default:
		l.addAt(deoptimized, exit.Scope, exit.Reason.String())
	}
}

// noteCall counts a call that leaves machine code, if its method is written in Go.
func (l *slowList) noteCall(machine *vm.VM, entry class.Address) {
	if l == nil {
		return
	}
	if m := machine.Classes.MethodAt(entry); m.Flags.Has(classfile.Native) {
		l.add(slowPlace{callsGo, m, -1, "native"}, 1)
	} else if machine.Code(m) == nil {
		l.add(slowPlace{callsGo, m, -1, "intrinsic"}, 1)
	}
}

func (l *slowList) noteRefusal(m *class.Method, why error) {
	if l != nil {
		l.add(slowPlace{interpreted, m, -1, why.Error()}, vm.CallsPerNotice)
	}
}

func (p slowPlace) String() string {
	place := nameOf(p.method)
	if p.bci >= 0 {
		place += fmt.Sprintf(" @ %d", p.bci)
	}
	if line := p.method.Code.Line(max(p.bci, 0)); line >= 0 { // it also tells overloads and lambdas apart
		place += fmt.Sprintf(" (line %d)", line)
	}
	return place + ": " + p.why
}

// Close writes the list, the first time.
func (l *slowList) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, err := io.WriteString(l.out, l.text())
	l.out = io.Discard
	return err
}

func (l *slowList) text() string {
	if l.noCompiler {
		return "The compiler is off, so all code was interpreted.\n"
	}
	places := slices.SortedFunc(maps.Keys(l.counts), func(a, b slowPlace) int {
		return cmp.Or(cmp.Compare(l.counts[b], l.counts[a]), strings.Compare(a.String(), b.String()))
	})
	var text strings.Builder
	for kind, s := range slownesses {
		fmt.Fprintf(&text, "%s:\n", s.heading)
		length := text.Len()
		for _, p := range places {
			if p.kind == slowness(kind) && l.counts[p] >= s.least {
				fmt.Fprintf(&text, "%12d  %s\n", l.counts[p], p)
			}
		}
		if text.Len() == length {
			text.WriteString("        none\n")
		}
	}
	return text.String()
}
