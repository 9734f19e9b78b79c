//go:build windows

package nio

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

func advapi(name string) *windows.LazyProc { return dll.Function("advapi32.dll", name) }

var (
	initializeDescriptor = advapi("InitializeSecurityDescriptor")
	initializeACL        = advapi("InitializeAcl")
	getFileSecurity      = advapi("GetFileSecurityW")
	setFileSecurity      = advapi("SetFileSecurityW")
	setOwner             = advapi("SetSecurityDescriptorOwner")
	setACL               = advapi("SetSecurityDescriptorDacl")
	addAllowed           = advapi("AddAccessAllowedAceEx")
	addDenied            = advapi("AddAccessDeniedAceEx")
	accessCheck          = advapi("AccessCheck")
)

const descriptorRevision, aclRevision = 1, 2

var descriptors = native.Class(dispatcher,
	native.Proc1("InitializeSecurityDescriptor(J)V", func(t *native.Thread, d int64) error { return pass(t, initializeDescriptor, d, descriptorRevision) }),
	native.Proc2("InitializeAcl(JI)V", func(t *native.Thread, acl int64, n int32) error {
		return pass(t, initializeACL, acl, int64(n), aclRevision)
	}),
	native.Func4("GetFileSecurity0(JIJI)I", func(t *native.Thread, path int64, wanted int32, into int64, n int32) (int32, error) {
		return fit(t, n, func(needed *uint32) error {
			return dll.Check(getFileSecurity.Call(uintptr(path), uintptr(wanted), uintptr(into), uintptr(n), uintptr(unsafe.Pointer(needed))))
		})
	}),
	native.Proc3("SetFileSecurity0(JIJ)V", func(t *native.Thread, path int64, parts int32, d int64) error {
		return pass(t, setFileSecurity, path, int64(parts), d)
	}),
	native.Func1("GetSecurityDescriptorOwner(J)J", func(t *native.Thread, d int64) (int64, error) {
		owner, _, err := at[windows.SECURITY_DESCRIPTOR](d).Owner()
		return native.Address(unsafe.Pointer(owner)), windowsException(t, err)
	}),
	native.Proc2("SetSecurityDescriptorOwner(JJ)V", func(t *native.Thread, d, owner int64) error { return pass(t, setOwner, d, owner, 0) }),
	native.Func1("GetSecurityDescriptorDacl(J)J", func(t *native.Thread, d int64) (int64, error) {
		acl, _, err := at[windows.SECURITY_DESCRIPTOR](d).DACL()
		if err == windows.ERROR_OBJECT_NOT_FOUND {
			return 0, nil
		}
		return native.Address(unsafe.Pointer(acl)), windowsException(t, err)
	}),
	native.Proc2("SetSecurityDescriptorDacl(JJ)V", func(t *native.Thread, d, acl int64) error { return pass(t, setACL, d, 1, acl, 0) }),
	native.Proc2("GetAclInformation0(J"+nested+"AclInformation;)V", func(t *native.Thread, acl int64, into native.Handle) error {
		if acl != 0 {
			t.SetField(into, library.AclEntries, vm.Int(at[windows.ACL](acl).AceCount))
		}
		return nil
	}),
	native.Func2("GetAce(JI)J", func(t *native.Thread, acl int64, i int32) (int64, error) {
		var entry *windows.ACCESS_ALLOWED_ACE
		err := windows.GetAce(at[windows.ACL](acl), uint32(i), &entry)
		return native.Address(unsafe.Pointer(entry)), windowsException(t, err)
	}),
	native.Proc4("AddAccessAllowedAceEx(JIIJ)V", addEntry(addAllowed)),
	native.Proc4("AddAccessDeniedAceEx(JIIJ)V", addEntry(addDenied)),
)

func addEntry(add *windows.LazyProc) func(*native.Thread, int64, int32, int32, int64) error {
	return func(t *native.Thread, acl int64, flags, mask int32, sid int64) error {
		return pass(t, add, acl, aclRevision, int64(flags), int64(mask), sid)
	}
}

// fit makes a call that fills n bytes of Java's. It returns n, or more if that much is needed.
func fit(t *native.Thread, n int32, call func(needed *uint32) error) (int32, error) {
	needed := uint32(n)
	err := win32.Do(t, func() error { return call(&needed) })
	if err == windows.ERROR_INSUFFICIENT_BUFFER {
		return int32(needed), nil
	}
	return n, windowsException(t, err)
}

var accounts = native.Class(dispatcher,
	native.Proc2("LookupAccountSid0(J"+nested+"Account;)V", func(t *native.Thread, sid int64, into native.Handle) error {
		var name, domain string
		var use uint32
		if err := system(t, func() (err error) {
			name, domain, use, err = at[windows.SID](sid).LookupAccount("")
			return err
		}); err != nil {
			return err
		}
		t.SetField(into, library.AccountUse, vm.Int(int32(use)))
		return win32.SetTexts(t, into, map[*library.Field]string{library.AccountName: name, library.AccountDomain: domain})
	}),
	native.Func3("LookupAccountName0(JJI)I", func(t *native.Thread, name, into int64, n int32) (int32, error) {
		return ask(t, func() (int32, error) {
			sid, _, _, err := windows.LookupSID("", win32.NameAt(name))
			if err != nil {
				return 0, err
			}
			if sid.Len() <= int(n) {
				err = windows.CopySid(uint32(n), at[windows.SID](into), sid)
			}
			return int32(sid.Len()), err
		})
	}),
	native.Leaf1("GetLengthSid(J)I", func(_ native.Leaf, sid int64) int32 { return int32(at[windows.SID](sid).Len()) }),
	native.Func1("ConvertSidToStringSid(J)"+aString, func(t *native.Thread, sid int64) (native.Handle, error) {
		if s := at[windows.SID](sid).String(); s != "" {
			return t.NewString(s)
		}
		return native.Null, windowsException(t, windows.ERROR_INVALID_SID)
	}),
	native.Func1("ConvertStringSidToSid0(J)J", func(t *native.Thread, s int64) (int64, error) {
		var sid *windows.SID
		err := windows.ConvertStringSidToSid(win32.Pointer(s), &sid)
		return native.Address(unsafe.Pointer(sid)), windowsException(t, err)
	}),
	native.LeafProc1("LocalFree(J)V", func(_ native.Leaf, address int64) {
		_, _ = windows.LocalFree(windows.Handle(address)) // fails only for an address that was never the system's
	}),
)

var tokens = native.Class(dispatcher,
	native.Constant("GetCurrentProcess()J", vm.Value(windows.CurrentProcess())),
	native.Constant("GetCurrentThread()J", vm.Value(windows.CurrentThread())),
	native.Func2("OpenProcessToken(JI)J", func(t *native.Thread, process int64, access int32) (int64, error) {
		return newToken(t, func(into *windows.Token) error {
			return windows.OpenProcessToken(windows.Handle(process), uint32(access), into)
		})
	}),
	native.Func3("OpenThreadToken(JIZ)J", func(t *native.Thread, thread int64, access int32, asSelf bool) (int64, error) {
		return newToken(t, func(into *windows.Token) error {
			return windows.OpenThreadToken(windows.Handle(thread), uint32(access), asSelf, into)
		})
	}),
	native.Func2("DuplicateTokenEx(JI)J", func(t *native.Thread, token int64, access int32) (int64, error) {
		return newToken(t, func(into *windows.Token) error { // of the process's token, which the library never closes
			return windows.DuplicateTokenEx(windows.Token(token), uint32(access), nil, windows.SecurityImpersonation, windows.TokenImpersonation, into)
		})
	}),
	native.Proc2("SetThreadToken(JJ)V", impersonate),
	native.Func4("GetTokenInformation(JIJI)I", func(t *native.Thread, token int64, kind int32, into int64, n int32) (int32, error) {
		return fit(t, n, func(needed *uint32) error {
			return windows.GetTokenInformation(windows.Token(token), uint32(kind), at[byte](into), uint32(n), needed)
		})
	}),
	native.Func1("LookupPrivilegeValue0(J)J", func(t *native.Thread, name int64) (int64, error) {
		return ask(t, func() (int64, error) {
			var id windows.LUID
			if err := windows.LookupPrivilegeValue(nil, win32.Pointer(name), &id); err != nil {
				return 0, err
			}
			address, err := windows.LocalAlloc(windows.LMEM_FIXED, uint32(unsafe.Sizeof(id)))
			if err == nil {
				*at[windows.LUID](int64(address)) = id
			}
			return int64(address), err
		})
	}),
	native.Proc3("AdjustTokenPrivileges(JJI)V", func(t *native.Thread, token, privilege int64, state int32) error {
		return onHandle(t, token, func(token windows.Handle) error {
			wanted := windows.Tokenprivileges{PrivilegeCount: 1}
			wanted.Privileges[0] = windows.LUIDAndAttributes{Luid: *at[windows.LUID](privilege), Attributes: uint32(state)}
			return windows.AdjustTokenPrivileges(windows.Token(token), false, &wanted, 0, nil, nil)
		})
	}),
	native.Func7("AccessCheck(JJIIIII)Z", mayAccess),
)

// newToken returns 0 for a thread that has none of its own.
func newToken(t *native.Thread, open func(into *windows.Token) error) (int64, error) {
	h, err := win32.Create(t, func() (windows.Handle, error) {
		var token windows.Token
		err := open(&token)
		return windows.Handle(token), err
	})
	if err == windows.ERROR_NO_TOKEN {
		return 0, nil
	}
	return h, windowsException(t, err)
}

// impersonate gives the current thread a token, or takes it away. Meanwhile the Java thread
// keeps its thread of the system, so that no other goroutine runs with those rights.
func impersonate(t *native.Thread, _, token int64) error {
	if token != 0 {
		runtime.LockOSThread()
	}
	err := windows.SetThreadToken(nil, windows.Token(token))
	if impersonating := (token != 0) == (err == nil); !impersonating {
		runtime.UnlockOSThread()
	}
	return windowsException(t, err)
}

func mayAccess(t *native.Thread, token, security int64, wanted, read, write, execute, all int32) (bool, error) {
	mapping := [...]int32{read, write, execute, all} // GENERIC_MAPPING
	var used [64]uint32                              // PRIVILEGE_SET
	var granted, allowed uint32
	room := uint32(unsafe.Sizeof(used))
	err := onHandle(t, token, func(token windows.Handle) error { // the library asks only for specific rights, which need no mapping
		return dll.Check(accessCheck.Call(uintptr(security), uintptr(token), uintptr(wanted), uintptr(unsafe.Pointer(&mapping)),
			uintptr(unsafe.Pointer(&used)), uintptr(unsafe.Pointer(&room)), uintptr(unsafe.Pointer(&granted)), uintptr(unsafe.Pointer(&allowed))))
	})
	return allowed != 0, err
}
