package ssa

// RunPass runs the pass of that name.
func (f *Func) RunPass(name string) error {
	for _, pass := range passes {
		if pass.name == name {
			return pass.run(f)
		}
	}
	panic("no pass " + name)
}
