package code

import (
	"runtime/debug"
	"testing"
)

func TestCodeChangesOnlyThroughWrite(t *testing.T) {
	p, err := Map(1 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	const at = 64<<10 - 2 // across two pages
	for _, code := range []string{"first", "again"} {
		if err := p.Write(at, []byte(code)); err != nil || string(p.Bytes()[at:][:len(code)]) != code {
			t.Fatalf("%q was not written: %v", code, err)
		}
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() == nil {
			t.Error("the pages are writable")
		}
	}()
	p.Bytes()[at]++
}
