package jit

import (
	"runtime"

	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64"
)

// Processor returns the back end for the processor that this program runs on, or nil.
func Processor() backend.Processor {
	if runtime.GOARCH == "amd64" {
		return amd64.Host()
	}
	return nil
}
