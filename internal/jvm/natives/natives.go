// Package natives gathers the class library's native methods, which lie in a
// package for each area. Each operating system's JDK has classes of its own:
// their natives lie in a folder with the system's name, and only the file here
// with that suffix imports them.
package natives

import (
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/crypto"
	"github.com/tenure/tenure/internal/jvm/natives/elementary"
	"github.com/tenure/tenure/internal/jvm/natives/instrument"
	"github.com/tenure/tenure/internal/jvm/natives/invoke"
	"github.com/tenure/tenure/internal/jvm/natives/lang"
	"github.com/tenure/tenure/internal/jvm/natives/management"
	"github.com/tenure/tenure/internal/jvm/natives/misc"
	"github.com/tenure/tenure/internal/jvm/natives/reflect"
	"github.com/tenure/tenure/internal/jvm/natives/strictmath"
	"github.com/tenure/tenure/internal/jvm/natives/zip"
)

// Registry returns the natives of every area.
func Registry() *native.Registry {
	return native.NewRegistry(systemSets(), crypto.Sets, elementary.Sets, instrument.Sets, invoke.Sets, lang.Sets, management.Sets, misc.Sets, reflect.Sets, strictmath.Sets, zip.Sets)
}
