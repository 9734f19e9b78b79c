// Package jvm assembles a virtual machine from its parts.
package jvm

import (
	"github.com/tenure/tenure/internal/jvm/interp"
	"github.com/tenure/tenure/internal/jvm/natives"
	"github.com/tenure/tenure/internal/jvm/shortcut"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// New returns a VM that has not booted yet.
func New(cfg vm.Config) (*vm.VM, error) {
	return vm.New(cfg, vm.Parts{NewEngine: interp.New, Natives: natives.Registry(), Shortcut: shortcut.Link})
}
