//go:build linux

package settings

import (
	"os"
	"os/user"
	"strconv"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var login = native.Class("com/sun/security/auth/module/UnixSystem", native.Proc1("getUnixInfo()V", describeUser))

// describeUser leaves the name null for a user whom the system does not list.
func describeUser(t *native.Thread, this native.Handle) error {
	ids, err := os.Getgroups()
	if err != nil {
		return posix.Throw("java/lang/InternalError", err)
	}
	wide := make([]int64, len(ids))
	for i, id := range ids {
		wide[i] = int64(id)
	}
	groups, err := vm.NewPrimitives(t, class.Long, wide)
	if err != nil {
		return err
	}
	t.SetField(this, library.LoginGroups, groups.Value())
	t.SetField(this, library.LoginUser, vm.Long(int64(os.Getuid())))
	t.SetField(this, library.LoginGroup, vm.Long(int64(os.Getgid())))
	if u, unknown := user.LookupId(strconv.Itoa(os.Getuid())); unknown == nil {
		return posix.SetText(t, this, library.LoginName, u.Username)
	}
	return nil
}
