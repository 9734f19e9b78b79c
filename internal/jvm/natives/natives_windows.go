package natives

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/misc"
	"github.com/tenure/tenure/internal/jvm/natives/windows/beans"
	"github.com/tenure/tenure/internal/jvm/natives/windows/io"
	"github.com/tenure/tenure/internal/jvm/natives/windows/net"
	"github.com/tenure/tenure/internal/jvm/natives/windows/nio"
	"github.com/tenure/tenure/internal/jvm/natives/windows/prefs"
	"github.com/tenure/tenure/internal/jvm/natives/windows/process"
	"github.com/tenure/tenure/internal/jvm/natives/windows/settings"
)

// Supported returns nil: this system has its natives.
func Supported() error { return nil }

func systemSets() []native.Set {
	return slices.Concat(beans.Sets, io.Sets, net.Sets, nio.Sets, prefs.Sets, process.Sets, settings.Sets,
		[]native.Set{misc.Properties(settings.LibraryPath, settings.Properties)})
}
