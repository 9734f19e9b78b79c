//go:build (linux || (windows && amd64)) && !static

package launch

import (
	"github.com/tenure/tenure/internal/jvm/jni"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// RunsNativeCode says whether this build can call C.
const RunsNativeCode = true

func nativeCode() vm.NativeCode { return jni.New(true) }

// FitProcess must come first in the command, which it may start again.
func FitProcess() { jni.FitProcess() }
