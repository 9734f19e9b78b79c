package vm

import (
	"errors"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/platform/process"
)

// A LaunchMode says what [Main.What] names; the values are LauncherHelper's.
type LaunchMode int32

// The ways to name a program.
const (
	LaunchClass  LaunchMode = 1
	LaunchJar    LaunchMode = 2
	LaunchModule LaunchMode = 3
)

// Main is a program and its arguments.
type Main struct {
	Mode LaunchMode
	What string
	Args []string
}

// LauncherHelper is the class through which java's launcher uses the library.
const LauncherHelper = "sun/launcher/LauncherHelper"

// Run boots the VM and runs main on its first thread. It then goes on as java
// does: until the program exits, or its last non-daemon thread and the shutdown
// hooks have ended. An error is a failure to boot, or a [Fault].
func (vm *VM) Run(main func(*Thread) error) (status int, err error) {
	t, err := vm.newThread(0, false)
	if err != nil {
		return 1, err
	}
	go t.drive(func() error {
		if err := t.boot(); err != nil {
			return err
		}
		thrown, status := main(t), 0
		if thrown != nil {
			status = 1
		}
		t.Release(1)
		if err := t.exit(thrown); err != nil {
			return err
		}
		return t.shutDown(status)
	})
	<-vm.done
	vm.closeStates()
	if vm.failure != nil {
		return 1, vm.failure
	}
	return vm.status, nil
}

// LoadMain loads a program's main class. If it cannot, the library says why and exits.
func (t *Thread) LoadMain(m Main) (*class.Class, error) {
	what, err := t.platformString(m.What)
	if err != nil {
		return nil, err
	}
	mirror, err := t.CallLibrary(LauncherHelper, "checkAndLoadMain", Bool(true), Int(m.Mode), what.Value())
	if err != nil {
		return nil, err
	}
	return t.FromMirror(mirror.Handle()), nil
}

// CallMain runs a program's main method.
func (t *Thread) CallMain(m Main) error {
	c, err := t.LoadMain(m)
	if err != nil {
		return err
	}
	if err := t.Linking.Initialize(c); err != nil {
		return err
	}
	descriptor, args := "()V", []Value(nil)
	static, takesArgs := t.mainShape()
	if !static {
		instance, err := t.construct(c, "()V")
		if err != nil {
			return err
		}
		args = append(args, instance.Value())
	}
	if takesArgs {
		strings, err := t.BuildArray(t.vm.known.string, len(m.Args), func(i int) (Handle, error) { return t.platformString(m.Args[i]) })
		if err != nil {
			return err
		}
		descriptor, args = "([Ljava/lang/String;)V", append(args, strings.Value())
	}
	main, err := MethodOf(c, "main"+descriptor)
	if err == nil {
		_, err = t.Call(main, args...)
	}
	return err
}

// mainShape reads which kind of main method the launcher found.
func (t *Thread) mainShape() (static, takesArgs bool) {
	helper := t.vm.Classes.Boot.Find(LauncherHelper)
	if f := helper.LibraryField(library.MainType); f != nil {
		const noArgs, instance = 1, 2
		shape := t.Get(Null, f).Int()
		return shape&instance == 0, shape&noArgs == 0
	}
	if f := helper.LibraryField(library.MainIsStatic); f != nil {
		return t.Get(Null, f).Bool(), !t.Get(Null, helper.LibraryField(library.MainLacksArguments)).Bool()
	}
	return true, true
}

// platformString decodes a word of the command line in the locale's encoding.
func (t *Thread) platformString(word string) (Handle, error) {
	if process.WideText {
		return t.NewString(word)
	}
	bytes, err := NewPrimitives(t, class.Byte, []byte(word))
	if err != nil {
		return Null, err
	}
	v, err := t.CallLibrary(LauncherHelper, "makePlatformString", Bool(true), bytes.Value())
	return v.Handle(), err
}

// shutDown waits for the other non-daemon threads, and runs the shutdown hooks
// as a new Java thread, since the main one has ended.
func (t *Thread) shutDown(status int) error {
	t.Release(1)
	l := &t.vm.threads
	if t.ignoreException(t.adopt("DestroyJavaVM", l.groups.main)) != nil {
		return ErrHalted
	}
	t.Release(1)
	t.Daemon = true
	l.nonDaemonEnded()
	if err := t.Await(l.idle); err != nil {
		return err
	}
	t.BeforeShutdown()
	_, err := t.CallLibrary("java/lang/Shutdown", "shutdown()V")
	return errors.Join(t.ignoreException(err), t.Halt(status))
}
