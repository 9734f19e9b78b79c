package vm

import "github.com/tenure/tenure/internal/jvm/ir"

// A Fate is what an exception does to a compiled frame.
type Fate uint8

// The fates.
const (
	Passed  Fate = iota // the frame has no work to do, and is to be popped
	Landed              // it has taken the exception, and stands ready for [Compiler.Proceed]
	Rebuilt             // it has become interpreted frames, the top one at its call
)

// Unwind throws err at the stack's position. It returns nil with the position
// at a handler, or an error once the frames since the last call from Go are gone.
func (s *Stack) Unwind(err error) error {
	if err == errYielded { // the frames are in the heap
		return err
	}
	t := s.Thread
	defer t.Release(t.Mark())
	throwable, err := t.Catch(err)
	for s.PC != t.vm.stubs.upcall {
		if err == nil && s.Machine != 0 {
			switch fate, failure := t.vm.compiler.Catch(s, throwable); {
			case failure != nil:
				throwable, err = t.Catch(failure)
				continue
			case fate == Landed:
				return nil
			case fate == Passed && t.vm.config.Hooks.Exceptions == nil:
				s.Position = t.vm.Caller(s.Position)
				continue
			}
		}
		f := s.Top()
		t.logThrown(throwable, f)
		if f.code != nil && err == nil {
			if s.Calling {
				f.code.Note(f.index, ir.Crossed)
			} else {
				f.code.Note(f.index, ir.Failed)
			}
			var found bool
			if found, throwable, err = s.findHandler(f, throwable); found {
				return nil
			}
		}
		if f.code != nil {
			if failure := s.leaveAbruptly(f, err != nil); failure != nil && err == nil {
				throwable, err = t.Catch(failure)
			}
		}
		s.Position = t.vm.Caller(s.Position)
	}
	if err != nil {
		return err
	}
	return t.Throw(throwable)
}

// leaveAbruptly ends a frame, and returns what is thrown instead if its locking was not in pairs.
func (s *Stack) leaveAbruptly(f Frame, halting bool) error {
	if f.code.SetsSites {
		if !halting {
			s.Leaving()
		}
		s.Mutator.Site = uint64(*s.Register(f.code.SavedSite))
	}
	return s.releaseFrame(f)
}

// findHandler also returns what is thrown now: if a handler's class cannot be
// resolved, that error takes over.
func (s *Stack) findHandler(f Frame, throwable Handle) (found bool, _ Handle, err error) {
	t := s.Thread
	for _, h := range f.Method.Code.Handlers() {
		if f.BCI < int(h.Start) || f.BCI >= int(h.End) || f.index < f.code.Locked {
			continue
		}
		if h.CatchType != 0 {
			caught, err := t.Linking.ResolveClass(f.Method.Version, h.CatchType)
			if err != nil {
				if throwable, err = t.Catch(err); err != nil {
					return false, Null, err
				}
				continue
			}
			if !t.IsInstance(throwable, caught) {
				continue
			}
		}
		if err := s.Poll(); err != nil {
			return false, Null, err
		}
		t.logCaught(throwable, f, int(h.Target))
		s.PC, s.Calling = f.code.Handler(f.index, int(h.Start), int(h.End), int(h.Target)), false
		*s.Register(s.PC.A) = Value(t.ref(throwable))
		return true, throwable, nil
	}
	return false, throwable, nil
}
