package vm

import (
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A frameLock is one entry of a monitor by a method that [ir.Code.ChecksLocks].
// Such a frame is always interpreted, so its FP names it for as long as it lasts.
type frameLock struct {
	fp     unsafe.Pointer
	object object.Ref // a root
}

func unpairedLocking() error { return class.Errorf("IllegalMonitorStateException", "") }

// EnterChecked enters a monitor for the top frame.
func (s *Stack) EnterChecked(h Handle) error {
	if h == Null {
		return NullPointer()
	}
	err := s.EnterMonitor(h)
	if err == nil {
		s.frameLocks = append(s.frameLocks, frameLock{s.FP, s.Thread.ref(h)})
	}
	return err
}

// ExitChecked leaves a monitor, which the top frame itself must have entered.
func (s *Stack) ExitChecked(r object.Ref) error {
	if r == object.Null {
		return NullPointer()
	}
	for i, l := range slices.Backward(s.frameLocks) {
		if l == (frameLock{s.FP, r}) {
			s.frameLocks = slices.Delete(s.frameLocks, i, i+1)
			s.Thread.Monitors.unlock(r)
			return nil
		}
	}
	return unpairedLocking()
}

// CheckReleased returns an error if the top frame holds a monitor.
func (s *Stack) CheckReleased() error {
	if n := len(s.frameLocks); n > 0 && s.frameLocks[n-1].fp == s.FP {
		return unpairedLocking()
	}
	return nil
}

// releaseFrame leaves the monitors of the top frame, which an exception ends. It
// returns an error unless that held just the monitor of a synchronized method.
func (s *Stack) releaseFrame(f Frame) (err error) {
	if f.Method.Flags.Has(classfile.Synchronized) && f.index >= f.code.Locked {
		own := object.Ref(*s.Register(f.code.Lock))
		if !f.code.ChecksLocks {
			s.Thread.Monitors.unlock(own)
			return nil
		}
		err = s.ExitChecked(own)
	}
	for f.code.ChecksLocks && s.CheckReleased() != nil {
		_ = s.ExitChecked(s.frameLocks[len(s.frameLocks)-1].object) // it is the frame's
		err = unpairedLocking()
	}
	return err
}
