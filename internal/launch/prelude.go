package launch

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/vm"
)

// What the launcher does between the JDK's boot and the program's main method.

// wantsAgent reports whether a property asks for the JDK's own management agent, as remote JMX does.
func (s *settings) wantsAgent() bool {
	return slices.ContainsFunc(s.config.Library.Properties, func(p vm.Property) bool { return strings.HasPrefix(p.Key, "com.sun.management") })
}

// drive runs on the main thread of the booted VM.
func (l *launcher) drive(t *vm.Thread, main vm.Main) error {
	c, s := l.command, l.settings
	if s.verifyAtStart {
		t.VerifyHeap()
	}
	if err := s.startAgents(t); err != nil {
		return err
	}
	if s.wantsAgent() {
		if _, err := t.CallLibrary("jdk/internal/agent/Agent", "startAgent()V"); err != nil {
			return err
		}
	}
	if c.showSettings != "" {
		if err := l.showSettings(t); err != nil {
			return err
		}
	}
	switch c.query {
	case listModules:
		_, err := t.CallLibrary(vm.LauncherHelper, "listModules")
		return err
	case describeModule:
		name, err := t.NewString(c.described)
		if err == nil {
			_, err = t.CallLibrary(vm.LauncherHelper, "describeModule", name.Value())
		}
		return err
	case validateModules: // the boot has done it
		return nil
	}
	if c.version != "" {
		printVersion(c.version, l.jdk)
	}
	if c.doubtfulJar {
		if err := checkJar(t, main.What); err != nil {
			return err
		}
	}
	switch {
	case main.Mode == 0:
		return nil
	case c.dryRun:
		_, err := t.LoadMain(main)
		return err
	}
	return t.CallMain(main)
}

// showSettings passes on the sizes that were asked for; the library estimates the others.
func (l *launcher) showSettings(t *vm.Thread) error {
	option, err := t.NewString(l.command.showSettings)
	if err != nil {
		return err
	}
	given := func(name string, unit int64) vm.Value {
		if f := l.settings.flag(name); f.given() {
			return vm.Long(int64(*f.value.(*uint64)) * unit)
		}
		return vm.Long(0)
	}
	_, err = t.CallLibrary(vm.LauncherHelper, "showSettings", vm.Bool(true), option.Value(),
		given("InitialHeapSize", 1), given("MaxHeapSize", 1), given("ThreadStackSize", 1<<10))
	return err
}
