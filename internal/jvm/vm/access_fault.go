package vm

import (
	"errors"

	"github.com/tenure/tenure/internal/jvm/class"
)

var errAccessFault = errors.New("an unsafe access has faulted")

// run runs the engine. A fault in a native of Unsafe, as when a mapped file has
// been cut short or its disk is full, throws InternalError there.
func (s *Stack) run() error {
	for {
		if err := s.runToFault(); err != errAccessFault {
			return err
		}
		if err := s.Unwind(class.Errorf("InternalError", "a fault occurred in an unsafe memory access operation")); err != nil {
			return err
		}
	}
}

func (s *Stack) runToFault() (err error) {
	returned := false
	defer func() {
		if returned || s.PC != s.Thread.vm.stubs.native || s.Top().Method.Class.Name != "jdk/internal/misc/Unsafe" {
			return
		}
		cause := recover()
		if _, ok := cause.(interface{ Addr() uintptr }); !ok {
			panic(cause)
		}
		err = errAccessFault
	}()
	err = s.Thread.vm.engine.Run(s)
	returned = true
	return err
}
