package diagnostic

// explainCommand only traces. The words come once the request's thread has left the VM, where it would delay a collection.
func (r request) explainCommand(arguments) error {
	if r.Explain == nil {
		return illegal("GC.explain needs a recording")
	}
	words, err := r.Explain(r.t)
	if err != nil {
		return illegal("%v", err)
	}
	*r.later = append(*r.later, words)
	return nil
}
