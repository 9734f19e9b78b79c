package jit

import (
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

// reportEscapes tells a recording what escape analysis found.
func (c *Compiler) reportEscapes(f *ssa.Func) {
	observer, sites := c.vm.Hooks().Escapes, c.vm.Hooks().Code.Sites
	if observer == nil || c.config.NoEscapeAnalysis {
		return
	}
	// What library code does belongs to the nearest line of the program.
	siteOf := func(s *vm.Scope) uint32 {
		for ; s != nil; s = s.Caller {
			if s.Code.SetsSites {
				return sites.SiteOf(s.Code.Method, s.Code.BCI(s.Index))
			}
		}
		return 0
	}
	for _, a := range f.Allocations {
		if site := siteOf(a.Scope); site == 0 {
			continue
		} else if a.Escape == ssa.Invalid {
			observer.ScalarReplaced(site, a.Class.ID)
		} else {
			observer.Escapes(site, a.Class.ID, escapeBy[a.Escape], siteOf(a.At))
		}
	}
}
