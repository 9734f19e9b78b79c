//go:build !linux && !windows

package natives

import (
	"errors"

	"github.com/tenure/tenure/internal/jvm/native"
)

// Supported returns why Java cannot run here: nobody has written this system's natives.
func Supported() error {
	return errors.New("Tenure runs Java only on Linux and Windows. On macOS, run it in Lima: brew install lima && limactl start && lima (see docs/windows.md).\n" +
		"The commands report, why and diff work here, on recordings, GC logs and heap dumps")
}

func systemSets() []native.Set { return nil }
