package ir

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

// TestInvariantsHoldInTheLibrary holds the translator's maps against a data flow
// of the register code itself.
func TestInvariantsHoldInTheLibrary(t *testing.T) {
	space, err := class.NewSpace(1 << 30)
	if err != nil {
		t.Fatal(err)
	}
	defer space.Close()
	library, methods := classtest.Library(t, "java.base"), 0
	for _, name := range slices.Sorted(maps.Keys(library)) {
		if !strings.HasPrefix(name, "java/") {
			continue
		}
		f, err := classfile.Parse(library[name], classfile.Options{Trusted: true, MaxMajor: 255})
		if err != nil {
			t.Fatal(err)
		}
		for i := range f.Methods {
			m := &class.Method{Method: &f.Methods[i], Version: &class.Version{File: f}, Class: &class.Class{Name: name, File: f, Loader: &class.Loader{}}}
			if m.Flags.Has(classfile.Native | classfile.Abstract) {
				continue
			}
			code, err := Translate(m, space, Hooks{})
			if err == nil {
				err = cmp.Or(checkRegisters(code), checkCycles(code))
			}
			if err == nil && code.ChecksLocks {
				err = errors.New("its locking was not proved to be in pairs")
			}
			if methods++; err != nil {
				t.Fatalf("%s.%s%s: %v", name, m.Name, m.Descriptor, err)
			}
		}
	}
	if methods < 10_000 {
		t.Errorf("only %d methods were checked", methods)
	}
}

// kindsBefore returns what each register holds on every path to each instruction:
// 0 if the paths disagree, and nil if there is none.
func kindsBefore(code *Code) [][]class.Kind {
	before, start := make([][]class.Kind, len(code.Instrs)), make([]class.Kind, code.FrameBytes/8)
	for r, k := range code.Method.Traits().Params {
		start[r] = k.Computational()
	}
	var work []int
	arrive := func(at int, kinds []class.Kind) {
		changed := before[at] == nil
		if changed {
			before[at] = slices.Clone(kinds)
		}
		for r, k := range kinds {
			if before[at][r] != k && before[at][r] != 0 {
				before[at][r], changed = 0, true
			}
		}
		if changed {
			work = append(work, at)
		}
	}
	for arrive(0, start); len(work) > 0; {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		i, kinds := code.Instrs[at], slices.Clone(before[at])
		if code.IsCall(at) { // the callee's frame
			clear(kinds[i.B-HeaderRegisters:])
		}
		if mayLeave(i.Op) {
			for _, h := range code.Handlers(nil, at) {
				arrive(h, kinds)
			}
		}
		if k := code.Result(at); k != class.Void {
			kinds[i.A] = k
		}
		for _, next := range code.Successors(nil, at) {
			arrive(next, kinds)
		}
	}
	return before
}

func mayLeave(op Op) bool {
	return op >= Get8 && op < Return && op != Mirror || slices.Contains([]Op{Resolve, Rare, DivI, RemI, DivL, RemL, Loop, Poll}, op)
}

func checkRegisters(code *Code) error {
	for at, kinds := range kindsBefore(code) {
		if kinds == nil {
			continue
		}
		i, listed := code.Instrs[at], slices.Collect(code.References(at, false))
		if k := code.Result(at); i.Op == Const && (k == class.Int && i.Const() != int64(i.X) || k == class.Reference && i.Const() != 0) {
			return fmt.Errorf("the constant at %d does not fill its register", at)
		}
		for _, r := range code.Inputs(nil, at) {
			if kinds[r] == 0 {
				return fmt.Errorf("instruction %d reads register %d, which has no one kind", at, r)
			} else if kinds[r] == class.Reference && mayLeave(i.Op) && !slices.Contains(listed, int(r)) {
				return fmt.Errorf("the map at %d lacks the operand %d", at, r)
			}
		}
		if !mayLeave(i.Op) {
			continue
		}
		if code.IsCall(at) {
			for r := range code.References(at, true) {
				if listed = append(listed, r); r >= int(i.B)-HeaderRegisters {
					return fmt.Errorf("the map during the call at %d has the callee's register %d", at, r)
				}
			}
		}
		for _, r := range listed {
			if kinds[r] != class.Reference {
				return fmt.Errorf("the map at %d has register %d, which may hold something else", at, r)
			}
		}
	}
	return nil
}

// checkCycles looks for a cycle that would never let a pause happen.
func checkCycles(code *Code) error {
	const open, done = 1, 2
	state := make([]int, len(code.Instrs))
	var cycles func(at int) bool
	cycles = func(at int) bool {
		if op := code.Instrs[at].Op; state[at] != 0 || op == Loop || op == Poll {
			return state[at] == open
		}
		state[at] = open
		found := slices.ContainsFunc(code.Successors(nil, at), cycles)
		state[at] = done
		return found
	}
	for at := range code.Instrs {
		if cycles(at) {
			return fmt.Errorf("a cycle after instruction %d has no Loop or Poll", at)
		}
	}
	return nil
}
