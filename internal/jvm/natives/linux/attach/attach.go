//go:build linux

// Package attach has the natives with which a Java program attaches to a VM: the
// tool's end of the protocol of monitor/attach. The library does all but the system calls.
package attach

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const ioException = "java/io/IOException"

// Sets are the natives of this area.
var Sets = []native.Set{native.Class("sun/tools/attach/VirtualMachineImpl",
	native.Proc1("sendQuitTo(I)V", func(_ *native.Thread, pid int32) error {
		if pid <= 0 { // which would mean many processes
			return posix.IOException(unix.ESRCH)
		}
		return posix.IOException(unix.Kill(int(pid), unix.SIGQUIT))
	}),
	native.Proc1("checkPermissions(Ljava/lang/String;)V", checkPermissions),
	native.Func0("socket()I", func(t *native.Thread) (int32, error) { return vm.State[sockets](t.VM()).last.Add(1), nil }),
	native.Proc2("connect(ILjava/lang/String;)V", connect),
	native.Proc1("close(I)V", func(t *native.Thread, number int32) error {
		vm.State[sockets](t.VM()).close(number)
		return nil
	}),
	native.Func4("read(I[BII)I", read),
	native.Proc4("write(I[BII)V", write),
)}

// sockets are a VM's connections. No other native is given their numbers, so those need not be descriptors.
type sockets struct {
	last      atomic.Int32
	connected sync.Map
}

func (s *sockets) close(number int32) {
	if c, ok := s.connected.LoadAndDelete(number); ok {
		_ = c.(net.Conn).Close() // nothing is left to send
	}
}

// Close also ends the wait of any thread that is reading.
func (s *sockets) Close() error {
	for number := range s.connected.Range {
		s.close(number.(int32))
	}
	return nil
}

// checkPermissions refuses a socket that another user could have made, or could use.
func checkPermissions(t *native.Thread, name native.Handle) error {
	path, err := posix.Encode(t, name)
	if err != nil {
		return err
	}
	var info unix.Stat_t
	if err := unix.Stat(path, &info); err != nil {
		return posix.IOException(err)
	}
	var fault string
	switch user, group := os.Geteuid(), os.Getegid(); {
	case user != 0 && int(info.Uid) != user:
		fault = fmt.Sprintf("it belongs to user %d, not to %d", info.Uid, user)
	case user != 0 && int(info.Gid) != group:
		fault = fmt.Sprintf("its group is %d, not %d", info.Gid, group)
	case info.Mode&0o066 != 0:
		fault = fmt.Sprintf("its mode %#o lets others use it", info.Mode&0o777)
	default:
		return nil
	}
	return vm.Throwf(ioException, "well-known file %s is not secure: %s", path, fault)
}

func connect(t *native.Thread, number int32, name native.Handle) error {
	path, err := posix.Encode(t, name)
	if err != nil {
		return err
	}
	var c net.Conn
	if t.Blocking(func() { c, err = net.Dial("unix", path) }); errors.Is(err, fs.ErrNotExist) {
		return vm.Throwf("java/io/FileNotFoundException", "%s", path)
	} else if err != nil {
		return failure(err)
	}
	vm.State[sockets](t.VM()).connected.Store(number, c)
	return nil
}

func failure(err error) error {
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return posix.IOException(errno)
	}
	return vm.Throwf(ioException, "%v", err)
}

// transfer checks a part of an array, and has work use the connection while the thread is blocked.
func transfer(t *native.Thread, number int32, array native.Handle, offset, length int32, work func(net.Conn, []byte) error) (err error) {
	c, open := vm.State[sockets](t.VM()).connected.Load(number)
	switch {
	case !open:
		return posix.IOException(unix.EBADF)
	case array == native.Null:
		return vm.NullPointer()
	case offset < 0 || length < 0 || int(offset)+int(length) > t.Length(array):
		return class.Errorf("ArrayIndexOutOfBoundsException", "")
	}
	var data []byte
	t.WithLeaf(func(l native.Leaf) { data = slices.Clone(vm.Elements[byte](l, l.Ref(array))[offset:][:length]) })
	if t.Blocking(func() { err = work(c.(net.Conn), data) }); err != nil {
		return failure(err)
	}
	return nil
}

func read(t *native.Thread, number int32, array native.Handle, offset, length int32) (int32, error) {
	var got []byte
	count := int32(-1)
	err := transfer(t, number, array, offset, length, func(c net.Conn, buffer []byte) error {
		n, err := c.Read(buffer)
		if err == io.EOF {
			return nil
		}
		got, count = buffer[:n], int32(n)
		return err
	})
	if err == nil {
		t.WithLeaf(func(l native.Leaf) { copy(vm.Elements[byte](l, l.Ref(array))[offset:], got) })
	}
	return count, err
}

func write(t *native.Thread, number int32, array native.Handle, offset, length int32) error {
	return transfer(t, number, array, offset, length, func(c net.Conn, data []byte) error {
		_, err := c.Write(data)
		return err
	})
}
