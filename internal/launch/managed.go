package launch

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// The settings are the VM's table of flags while the program runs. A managed flag
// changes only with the world stopped and mu held, so a reader needs one of the two.

// offerFlags is called before the VM is made, and [settings.manage] after.
func (s *settings) offerFlags() {
	s.config.Library.Flags = s
	s.config.Heap.AroundFull = func(after bool) { s.tools.dumper.AroundFull(s.machine, after) }
}

func (s *settings) manage(machine *vm.VM) error {
	s.machine = machine
	machine.PlainNullMessages.Store(!s.nullMessages)
	return s.adoptSizes(machine.Heap.Config())
}

// All implements [vm.Flags].
func (s *settings) All() []vm.Flag {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]vm.Flag, len(s.flags))
	for i, f := range s.flags {
		all[i] = vm.Flag{Name: f.name, Value: format(f.value), Origin: f.origin, Writeable: f.managed}
		switch f.value.(type) {
		case *bool:
			all[i].Kind = vm.ToggleFlag
		case *int64, *uint64:
			all[i].Kind = vm.IntegerFlag
		case *float64:
			all[i].Kind = vm.DoubleFlag
		}
	}
	return all
}

// Set implements [vm.Flags].
func (s *settings) Set(name, text string, by vm.Origin) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.flag(name)
	switch value := f.value.(type) {
	case *string:
		*value = text
	case *bool:
		on := text == "1" || strings.EqualFold(text, "true")
		if !on && text != "0" && !strings.EqualFold(text, "false") {
			return errors.New("flag value must be a boolean (1/0 or true/false)")
		}
		*value = on
	case *float64:
		if _, err := f.set(false, text); err != nil {
			return fmt.Errorf("%s error: must be a number from %d up", f.name, f.min)
		}
	case *uint64:
		if err := s.setNumber(f, value, text); err != nil {
			return err
		}
	}
	f.origin = by
	s.machine.Heap.Manage(&s.config.Heap)
	s.machine.PlainNullMessages.Store(!s.nullMessages)
	return nil
}

func (s *settings) setNumber(f *flag, value *uint64, text string) error {
	n, ok := bytesize.Parse(text)
	if signed, err := strconv.ParseInt(text, 10, 64); err == nil {
		n, ok = uint64(signed), true // a negative one wraps, as on HotSpot
	}
	switch {
	case !ok:
		return errors.New("flag value must be an unsigned integer")
	case n < f.min || n > f.max:
		return fmt.Errorf("%s error: must have value in range [%d...%d]", f.name, f.min, f.max)
	}
	was := *value
	if *value = n; s.checkConstraints() != nil {
		*value = was
		return fmt.Errorf("%s error: value violates its flag's constraint.", f.name)
	}
	return nil
}
