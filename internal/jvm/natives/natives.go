// Package natives gathers the class library's native methods, which lie in a
// package for each area.
package natives

import (
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/invoke"
	"github.com/tenure/tenure/internal/jvm/natives/lang"
	"github.com/tenure/tenure/internal/jvm/natives/linux/io"
	"github.com/tenure/tenure/internal/jvm/natives/linux/net"
	"github.com/tenure/tenure/internal/jvm/natives/linux/nio"
	"github.com/tenure/tenure/internal/jvm/natives/linux/process"
	"github.com/tenure/tenure/internal/jvm/natives/linux/settings"
	"github.com/tenure/tenure/internal/jvm/natives/management"
	"github.com/tenure/tenure/internal/jvm/natives/misc"
	"github.com/tenure/tenure/internal/jvm/natives/reflect"
	"github.com/tenure/tenure/internal/jvm/natives/strictmath"
	"github.com/tenure/tenure/internal/jvm/natives/zip"
)

// Registry returns the natives of every area.
func Registry() *native.Registry {
	return native.NewRegistry(
		settings.Sets,
		net.Sets,
		process.Sets,
		nio.Sets,
		invoke.Sets,
		io.Sets,
		lang.Sets,
		management.Sets,
		misc.Sets,

		reflect.Sets,
		strictmath.Sets,
		zip.Sets,
	)
}
