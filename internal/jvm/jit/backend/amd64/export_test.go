package amd64

import (
	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

// WithBarrier returns a target like t, for another barrier than its heap's.
func (t Target) WithBarrier(b barrier.Barrier, place func(*x64.Assembler) uintptr) *Target {
	var a x64.Assembler
	t.barrier = b
	stubs := t.assembleStubs(&a)
	base := place(&a)
	for _, offset := range stubs {
		*offset += base
	}
	return &t
}

// HasRoutine reports whether an intrinsic can be assembled.
func HasRoutine(id intrinsic.ID) bool { return routines[id] != nil }
