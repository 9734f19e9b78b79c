//go:build static || !(linux || (windows && amd64))

package launch

import "github.com/tenure/tenure/internal/jvm/vm"

// RunsNativeCode says whether this build can call C. That takes the system's C library.
const RunsNativeCode = false

func nativeCode() vm.NativeCode { return nil }

// FitProcess has nothing to do without a C library.
func FitProcess() {}
