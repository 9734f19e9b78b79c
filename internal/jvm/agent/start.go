package agent

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A Failure says why an agent did not start. Its Code is what an attached tool is told.
type Failure struct {
	Code   int
	Reason string
}

func (f *Failure) Error() string { return f.Reason }

// The codes of the attach protocol.
const (
	badJar         = 100
	notOnClassPath = 101
	threw          = 102
)

// Start runs an agent's premain or agentmain. If that throws, the exception is printed, and
// the error is a [Failure]. The boot path of one that starts at the launch is already in place.
func Start(t *vm.Thread, jar Jar) error {
	defer t.WorkForAgent()()
	defer t.Release(t.Mark())
	if jar.entry != InJar {
		if err := AppendToClassPath(t, jar.Path); err != nil {
			return failed(t, err, notOnClassPath, "Unable to add "+jar.Path+" to system class path")
		}
	}
	if jar.entry != AtLaunch {
		for _, location := range jar.BootPath {
			if t.VM().Appended.AddJar(location) != nil {
				_, _ = fmt.Fprintf(t.VM().Streams().Stderr, "WARNING: %s not added to bootstrap class loader search: Illegal argument or not JAR file\n", location)
			}
		}
	}
	if err := callMain(t, jar); err != nil {
		return failed(t, err, threw, "The agent "+jar.class+" of "+jar.Path+" failed to start")
	}
	return nil
}

func failed(t *vm.Thread, cause error, code int, reason string) error {
	thrown, err := t.Catch(cause)
	if err != nil {
		return err
	}
	if err := t.PrintUncaught(thrown); err != nil {
		return err
	}
	return &Failure{code, reason}
}

func callMain(t *vm.Thread, jar Jar) error {
	instrumentation, err := register(t, jar)
	if err != nil {
		return err
	}
	name, err := t.NewString(jar.class)
	options := vm.Null
	if err == nil && jar.Options != nil {
		options, err = t.NewString(*jar.Options)
	}
	if err != nil {
		return err
	}
	caller := "loadClassAndCallAgentmain"
	if jar.entry == AtLaunch {
		caller = "loadClassAndCallPremain"
	}
	_, err = t.CallLibrary(Implementation, caller, instrumentation.Value(), name.Value(), options.Value())
	return err
}

// register returns the Instrumentation of a new agent.
func register(t *vm.Thread, jar Jar) (vm.Handle, error) {
	c, err := t.Loading.BootClass(Implementation)
	if err != nil {
		return vm.Null, err
	}
	a, all := &Agent{Jar: jar.Path, CanRetransform: jar.can("Retransform-Classes")}, vm.State[agents](t.VM())
	all.mu.Lock()
	all.started = append(all.started, a)
	number := int64(len(all.started))
	all.mu.Unlock()
	descriptor, args := "(JZZ)V", []vm.Value{vm.Long(number), vm.Bool(jar.can("Redefine-Classes")), vm.Bool(jar.can("Set-Native-Method-Prefix"))}
	if c.DeclaredMethod("<init>", descriptor) == nil { // later JDKs warn of an agent that nobody has allowed
		flag, _ := t.VM().Flag(DynamicFlag)
		descriptor, args = "(JZZZ)V", append(args, vm.Bool(jar.entry == Attached && flag.Origin == vm.ByDefault))
	}
	instrumentation, err := t.Construct(Implementation, descriptor, args...)
	if err == nil {
		a.instrumentation = t.NewGlobal(instrumentation, "the agent of "+filepath.Base(jar.Path))
		t.VM().SetAgents(all)
	}
	return instrumentation, err
}

// DynamicFlag is the flag without which no tool may load an agent.
const DynamicFlag = "EnableDynamicAgentLoading"

// Attach starts the agent that a tool names with "path" or "path=options", and returns the code for the tool.
func Attach(t *vm.Thread, argument string) (code int, err error) {
	name, err := t.NewString("java.instrument")
	if err == nil {
		_, err = t.CallLibrary(modules, "loadModule", name.Value())
	}
	if err != nil {
		return 0, err
	}
	jar, err := ParseJar(argument, Attached)
	if err != nil {
		err = &Failure{badJar, err.Error()}
	} else {
		err = Start(t, jar)
	}
	if f, ok := errors.AsType[*Failure](err); ok {
		_, _ = fmt.Fprintln(t.VM().Streams().Stderr, f)
		return f.Code, nil
	}
	return 0, err
}

// AppendToClassPath has the system class loader search a jar too.
func AppendToClassPath(t *vm.Thread, jar string) error {
	const method, descriptor = "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V"
	loader, err := t.CallLibrary("java/lang/ClassLoader", "getSystemClassLoader")
	if err != nil {
		return err
	}
	c := t.ClassOf(loader.Handle())
	if m := c.FindMethod(method, descriptor); m == nil || m.IsStatic() {
		return class.Errorf("UnsupportedOperationException", "the system class loader, a %s, has no method %s", c.JavaName(), method)
	}
	path, err := t.NewString(jar)
	if err == nil {
		_, err = t.CallMethod(loader.Handle(), method+descriptor, path.Value())
	}
	return err
}
