package launch

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tenure/tenure/internal/jvm/agent"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// abortStatus is what a shell reports of java when an agent fails to start, since java then aborts.
const abortStatus = 134

func (s *settings) javaAgent(word, argument string) error {
	s.agentOptions = append(s.agentOptions, argument)
	return module("addmods.")(s, word, "java.instrument")
}

// libraryAgent serves the options that name a JVMTI library, of which -javaagent is one's other spelling.
func (s *settings) libraryAgent(word, value string) error {
	name, argument, _ := strings.Cut(value, "=")
	if strings.HasPrefix(word, "-Xrun") {
		name, _, _ = strings.Cut(value, ":")
	} else if name == "instrument" && strings.HasPrefix(word, "-agentlib:") {
		return s.javaAgent(word, argument)
	}
	return badStart("Could not load agent library " + name + ": " + agent.NoLibraries)
}

// readAgents reads the manifests, since they may extend the boot loader's search.
func (s *settings) readAgents() error {
	for _, argument := range s.agentOptions {
		jar, err := agent.ParseJar(argument, agent.AtLaunch)
		if err != nil {
			return &refusal{stderr: err.Error() + "\n", stdout: badStart("agent library failed to init: instrument").Error() + "\n"}
		}
		for _, location := range jar.BootPath {
			s.appendToBootPath(location)
		}
		s.agents = append(s.agents, jar)
	}
	return nil
}

func (s *settings) appendToBootPath(path string) {
	if before, ok := s.config.Library.Property(vm.AppendedProperty); ok {
		path = before + pathSeparator + path
	}
	s.define(vm.AppendedProperty, path)
}

// startAgents runs each premain. If one fails, the program does not run.
func (s *settings) startAgents(t *vm.Thread) error {
	for _, jar := range s.agents {
		err := agent.Start(t, jar)
		if f, ok := errors.AsType[*agent.Failure](err); ok {
			fmt.Fprintf(os.Stdout, "FATAL ERROR in native method: processing of -javaagent failed: %v\n", f)
			return t.Halt(abortStatus)
		} else if err != nil {
			return err
		}
	}
	return nil
}
