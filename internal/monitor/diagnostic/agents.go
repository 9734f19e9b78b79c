package diagnostic

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/jvm/agent"
)

const listenerName = "Attach Listener"

// loadAgent starts a Java agent, which tools ask for as the JVMTI library "instrument".
func (r request) loadAgent(library, argument string) error {
	if f, ok := r.VM.Flag(agent.DynamicFlag); ok && f.Value != "true" {
		return fmt.Errorf("Dynamic agent loading is not enabled. Use -XX:+%s to launch target VM.", agent.DynamicFlag)
	}
	if library != "instrument" {
		return errors.New(library + " was not loaded: " + agent.NoLibraries)
	}
	return r.t.AsService(listenerName, func() error {
		code, err := agent.Attach(r.t, argument)
		if err == nil {
			r.line("return code: %d", code)
		}
		return err
	})
}

func (r request) loadAgentCommand(a arguments) error {
	if !strings.HasSuffix(a.operand, ".jar") {
		return r.loadAgent(a.operand, a.second)
	} else if a.second != "" {
		return r.loadAgent("instrument", a.operand+"="+a.second)
	}
	return r.loadAgent("instrument", a.operand)
}

// startLocalManagement opens the platform's beans to the same user's tools, such as jconsole.
func (r request) startLocalManagement(arguments) error {
	return r.t.AsService(listenerName, func() error {
		module, err := r.t.NewString("jdk.management.agent")
		if err == nil {
			_, err = r.t.CallLibrary("jdk/internal/module/Modules", "loadModule", module.Value())
		}
		if err == nil {
			_, err = r.t.CallLibrary("jdk/internal/agent/Agent", "startLocalManagementAgent()V")
		}
		return err
	})
}
