//go:build linux

// Package process has the natives that start, watch and end other processes.
//
// A child is started directly, whatever launch mechanism the library asks for.
// Facts about processes come from /proc, and a process is known by its ID
// together with its start time, since IDs are reused.
package process

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the package's natives.
var Sets = []native.Set{
	native.Class("java/lang/ProcessEnvironment", native.Func0("environ()[[B", environment)),
	native.Class("java/lang/ProcessImpl",
		native.Nothing("init()V"),
		native.Func11("forkAndExec(I[B[B[BI[BI[B[IZ)I", start),
	),
	handle, info,
}

// environment returns each variable's name and then its value.
func environment(t *native.Thread) (native.Handle, error) {
	var list []string
	for _, variable := range os.Environ() {
		if name, value, ok := strings.Cut(variable, "="); ok {
			list = append(list, name, value)
		}
	}
	component, err := t.Loading.ArrayOf(t.VM().Primitive(class.Byte))
	if err != nil {
		return native.Null, err
	}
	return t.BuildArray(component, len(list), func(i int) (native.Handle, error) { return native.NewBytes(t, list[i]) })
}

// split returns the first n strings of a block in which each ends in a zero.
func split(t *native.Thread, block native.Handle, n int32) []string {
	if block == native.Null {
		return nil
	}
	all := strings.Split(string(vm.CopyOut[byte](t, block)), "\x00")
	return all[:min(int(n), len(all))]
}

// start is forkAndExec. The array holds the child's standard streams, or -1 to
// ask for a pipe, and gets the parent's ends of the pipes, or -1.
func start(t *native.Thread, _ native.Handle, _ int32, _, program, arguments native.Handle, argumentCount int32,
	variables native.Handle, variableCount int32, dir, streams native.Handle, mergeErrors bool,
) (int32, error) {
	argv := append(split(t, program, 1), split(t, arguments, argumentCount)...)
	attributes := &syscall.ProcAttr{Env: split(t, variables, variableCount)}
	if variables == native.Null {
		attributes.Env = os.Environ()
	}
	if dir != native.Null {
		if attributes.Dir = split(t, dir, 1)[0]; attributes.Dir == "" {
			return -1, startFailure(unix.ENOENT)
		}
	}

	child, parent := vm.CopyOut[int32](t, streams), []int32{-1, -1, -1}
	var unneeded []int32
	defer func() {
		for _, fd := range unneeded {
			_ = posix.Close(t, fd) // the end of a pipe has nothing to flush
		}
	}()
	for i, fd := range child {
		if fd != -1 {
			continue
		}
		ends, err := posix.Pipe(t, 0)
		if err != nil {
			unneeded = append(unneeded, parent...)
			return -1, startFailure(err)
		}
		if child[i], parent[i] = ends[1], ends[0]; i == 0 {
			child[i], parent[i] = ends[0], ends[1]
		}
		unneeded = append(unneeded, child[i])
	}
	if mergeErrors {
		child[2] = child[1]
	}

	if native.OwnsProcess(t.VM()) {
		// What this process inherited goes no further. A kernel before 5.11 refuses, and it does.
		_ = unix.CloseRange(posix.Standard, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	}
	pid, err := posix.With(t, child[0], func(in posix.File) (pid int, err error) {
		err = in.Also(child[1], func(out posix.File) error {
			return in.Also(child[2], func(errs posix.File) (err error) {
				attributes.Files = []uintptr{uintptr(in.Host), uintptr(out.Host), uintptr(errs.Host)}
				pid, err = search(argv, attributes)
				return err
			})
		})
		return pid, err
	})
	if err != nil {
		unneeded = append(unneeded, parent...)
		return -1, startFailure(err)
	}
	for i, fd := range parent {
		t.SetElement(streams, i, vm.Int(fd))
	}
	return int32(pid), nil
}

func startFailure(err error) error {
	errno := posix.Errno(err)
	return vm.Throwf("java/io/IOException", "error=%d, %s", int(errno), posix.Text(errno))
}

// search runs a program as execvp would, on the parent's PATH.
func search(argv []string, attributes *syscall.ProcAttr) (int, error) {
	if argv[0] == "" {
		return 0, unix.ENOENT
	}
	if strings.Contains(argv[0], "/") {
		return run(argv[0], argv, attributes)
	}
	path, ok := os.LookupEnv("PATH")
	if !ok {
		path = ":/bin:/usr/bin"
	}
	failure := unix.ENOENT
	for dir := range strings.SplitSeq(path, ":") {
		file := cmp.Or(dir, ".") + "/" + argv[0]
		if filepath.IsAbs(file) && unix.Access(file, unix.F_OK) == unix.ENOENT {
			continue // far cheaper than a child that fails
		}
		switch pid, err := run(file, argv, attributes); err {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.ESTALE, unix.ENODEV, unix.ETIMEDOUT:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// run gives the shell a file that the system cannot execute.
func run(file string, argv []string, attributes *syscall.ProcAttr) (int, error) {
	pid, err := syscall.ForkExec(file, argv, attributes)
	if err == unix.ENOEXEC {
		return syscall.ForkExec("/bin/sh", append([]string{"/bin/sh", file}, argv[1:]...), attributes)
	}
	return pid, err
}
