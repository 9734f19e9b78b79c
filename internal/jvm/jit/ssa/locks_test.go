package ssa_test

import "testing"

func TestALoopKeepsItsLock(t *testing.T) {
	testPass(t, pass("locks"), []rewrite{{
		"it is released at the end, and the loop polls only when it is free", loop("", "0", "n", "Lock p; Store +12 p i; Unlock p; Poll; "),
		"Goto -> 1 | 1: i=Phi 0 j; t1=Phi 0 t2; t3=Add t1 1; t2=And t3 31; If >= i n -> 3 2 | " +
			"2: If == t1 0 -> 8 9 | 9: Goto -> 7 | 8: Lock p; Goto -> 7 | 7: Store +12 p i; " +
			"If == t2 0 -> 14 15 | 15: Goto -> 13 | 14: Unlock p; Goto -> 13 | 13: " +
			"If == t2 0 -> 11 12 | 12: Goto -> 10 | 11: Spend 31; Poll; Goto -> 10 | 10: j=Add i 1; Goto -> 1 | " +
			"3: If != t1 0 -> 5 6 | 6: Goto -> 4 | 5: Unlock p; Goto -> 4 | 4: Return",
	}})
}
