package jit

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// escapeBy gives the reason for each use that lets an object escape.
var escapeBy = map[ssa.Op]vm.Escape{
	ssa.Call: vm.PassedToCall, ssa.CallVirtual: vm.PassedToCall, ssa.Store: vm.StoredInField, ssa.StoreElement: vm.StoredInArray,
	ssa.LoadElement: vm.ReadAtVariableIndex, ssa.Return: vm.Returned, ssa.Phi: vm.Merged,
	ssa.Throw: vm.Returned, ssa.Raise: vm.PassedToCall,
	ssa.New: vm.IsReference, ssa.NewArray: vm.UnboundedArray, ssa.Finalize: vm.HasFinalizer,
}

// An escape is an [ssa.Allocation] that outlasts its graph.
type escape struct {
	class    *class.Class
	by       ssa.Op
	made, at programPlace
}

// A programPlace is an instruction of the program's own code; or nowhere, if it has no code.
type programPlace struct {
	code  *ir.Code
	index int
}

// nearestPlace charges what library code does to the nearest line of the program.
func nearestPlace(s *ssa.Scope) programPlace {
	for ; s != nil; s = s.Caller {
		if s.Code.SetsSites {
			return programPlace{s.Code, s.Index}
		}
	}
	return programPlace{}
}

// escapesOf returns what escape analysis found, if there is a recording to tell.
func (c *Compiler) escapesOf(f *ssa.Func) (escapes []escape) {
	if c.vm.Hooks().Escapes == nil || c.config.NoEscapeAnalysis {
		return nil
	}
	for _, a := range f.Allocations {
		escapes = append(escapes, escape{a.Class, a.Escape, nearestPlace(a.Scope), nearestPlace(a.At)})
	}
	return escapes
}

func (c *Compiler) reportEscapes(escapes []escape) {
	observer, sites := c.vm.Hooks().Escapes, c.vm.Hooks().Code.Sites
	siteOf := func(p programPlace) uint32 {
		if p.code == nil {
			return 0
		}
		return sites.SiteOf(p.code.Method, p.code.BCI(p.index))
	}
	for _, e := range escapes {
		if site := siteOf(e.made); site == 0 {
			continue
		} else if e.by == ssa.Invalid {
			observer.ScalarReplaced(site, e.class.ID)
		} else {
			observer.Escapes(site, e.class.ID, escapeBy[e.by], siteOf(e.at))
		}
	}
}
