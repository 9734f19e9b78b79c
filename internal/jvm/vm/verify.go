package vm

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/verifier"
)

// verify checks the bytecode of any class that neither the JDK nor the VM wrote, or the JDK's too if that is asked for.
func (ln *Linking) verify(v *class.Version) error {
	t, c := ln.t, v.Class
	trusted := t.vm.config.Classes.NoVerify
	if t.vm.isLibrary(c) && v == c.Current { // a redefinition is an agent's
		trusted = !t.vm.config.Classes.VerifyLibrary || !t.vm.threads.booted.Load() || c.Hidden
	}
	if trusted || ln.t.vm.stateOf(c).generated || t.Loading.isAccessor(c) {
		return nil
	}
	defer t.Release(t.Mark())
	return verifier.Verify(v.File, hierarchy{t, c})
}

// hierarchy and verifierClass show the VM's classes to the verifier.
type hierarchy struct {
	t    *Thread
	self *class.Class
}

type verifierClass struct{ c *class.Class }

func (h hierarchy) Self() verifier.Class { return verifierClass{h.self} }

func (h hierarchy) Load(name string) (verifier.Class, error) {
	c, err := h.t.Loading.LoadClass(h.self.Loader, name)
	return verifierClass{c}, err
}

func (v verifierClass) Name() string          { return v.c.Name }
func (v verifierClass) File() *classfile.File { return v.c.File }

func (v verifierClass) Super() verifier.Class {
	if v.c.Super == nil {
		return nil
	}
	return verifierClass{v.c.Super}
}

func (v verifierClass) SamePackage(other verifier.Class) bool {
	return v.c.SamePackage(other.(verifierClass).c)
}
