package ssa_test

import "testing"

func TestTrimSites(t *testing.T) {
	testPass(t, pass("sites"), []rewrite{
		{"a call leaves the site", "StoreSite 1; Call 0; StoreSite 1; Call 0; Return", "StoreSite 1; Call 0; Call 0; Return"},
		{"an inlined method that calls nothing", "a=LoadSite.J; StoreSite 1; b=Add x 1; StoreSite a; Return b", "a=LoadSite; b=Add x 1; Return b"},
		{"a known site is not loaded", "StoreSite 1; a=LoadSite.J; StoreSite 2; Call 0; StoreSite a; Return", "StoreSite 2; Call 0; StoreSite 1; Return"},
		{"the interpreter may take over at a check", "StoreSite 1; a=CheckNull p; StoreSite 2; Return", unchanged},
		{"a loop may change it", loop("StoreSite 1; ", "0", "n", "StoreSite 1; Call 0; StoreSite 2; "), unchanged},
		{"so may one of two ways", "StoreSite 1; If < x y -> 2 1 | 1: StoreSite 2; Goto -> 3 | 2: Goto -> 3 | 3: StoreSite 1; Return", unchanged},
	})
}
