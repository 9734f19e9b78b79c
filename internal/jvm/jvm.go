// Package jvm assembles a virtual machine from its parts.
package jvm

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/interp"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/natives"
	"github.com/tenure/tenure/internal/jvm/natives/management"
	"github.com/tenure/tenure/internal/jvm/shortcut"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Supported returns why no VM can start on this operating system, or nil.
func Supported() error { return natives.Supported() }

// New returns a VM that has not booted yet.
func New(cfg vm.Config, compiler jit.Config) (*vm.VM, error) {
	if err := Supported(); err != nil {
		return nil, err
	}
	beans := new(management.Listener)
	cfg.Heap.Listeners = append(slices.Clip(cfg.Heap.Listeners), beans)
	machine, err := vm.New(cfg, vm.Parts{NewEngine: interp.New, NewCompiler: compiler.New, Natives: natives.Registry(), Shortcut: shortcut.Link})
	if err != nil {
		return nil, err
	}
	beans.Serve(machine)
	return machine, nil
}
