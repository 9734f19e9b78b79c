package jit

import (
	"runtime"

	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64"
)

// Processor returns the back end for the processor that this program runs on, or nil.
func Processor() backend.Processor {
	switch runtime.GOARCH {
	case "amd64":
		return amd64.Host()
	case "arm64":
		return arm64.Host()
	}
	return nil
}
