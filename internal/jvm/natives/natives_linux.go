package natives

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/attach"
	"github.com/tenure/tenure/internal/jvm/natives/linux/beans"
	"github.com/tenure/tenure/internal/jvm/natives/linux/io"
	"github.com/tenure/tenure/internal/jvm/natives/linux/net"
	"github.com/tenure/tenure/internal/jvm/natives/linux/nio"
	"github.com/tenure/tenure/internal/jvm/natives/linux/process"
	"github.com/tenure/tenure/internal/jvm/natives/linux/settings"
	"github.com/tenure/tenure/internal/jvm/natives/misc"
)

// Supported returns nil: this system has its natives.
func Supported() error { return nil }

func systemSets() []native.Set {
	return slices.Concat(attach.Sets, beans.Sets, io.Sets, net.Sets, nio.Sets, process.Sets, settings.Sets,
		[]native.Set{misc.Properties(settings.LibraryPath, settings.Properties)})
}
