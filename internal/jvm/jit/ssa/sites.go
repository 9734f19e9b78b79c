package ssa

import "slices"

// trimSites drops what a recording's code does to the thread's allocation site in
// vain: loading it where it is known, storing what it has, and storing what is
// replaced before anything can read it. A call leaves the site as it was.
func (f *Func) trimSites() error {
	atEnd, trimmed := f.Lists.Make(len(f.Blocks)), false
	for _, b := range f.Blocks {
		var known *Value
		if len(b.Preds) > 0 && !b.IsHeader() {
			known = atEnd[b.Preds[0].Index]
			if slices.ContainsFunc(b.Preds, func(p *Block) bool { return atEnd[p.Index] != known }) {
				known = nil
			}
		}
		// While unread is not nil, it has replaced the site that was known before.
		var unread, before *Value
		var needless []*Value
		for _, v := range b.Values {
			switch {
			case v.Op == LoadSite && known != nil:
				v.replacement, trimmed = known, true
			case v.Op == LoadSite:
				known = v
			case v.Op == StoreSite:
				if resolve(v.Args); unread != nil {
					needless, known, unread = append(needless, unread), before, nil
				}
				if v.Args[0] == known {
					needless = append(needless, v)
				} else {
					unread, before, known = v, known, v.Args[0]
				}
			case !v.Op.is(pure|reads) && v.Op != Store && v.Op != StoreElement:
				unread = nil
			}
		}
		if atEnd[b.Index] = known; needless != nil {
			b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return v.Op == StoreSite && slices.Contains(needless, v) })
		}
	}
	if trimmed {
		f.applyReplacements()
	}
	return nil
}
