package recording

import (
	"testing"
	"time"
)

func TestWindowStaysBounded(t *testing.T) {
	const limit, traces = 4 << 10, 5000
	window := NewWindow(limit)
	w := NewWriter(window)
	for _, r := range []Record{{Start: &Start{Spaces: []string{"heap"}}}, {Site: &Site{}}, {Group: &Group{}}} {
		w.Add(r)
	}
	for i := range traces {
		w.Add(Record{Trace: &Trace{
			At: time.Duration(i), Spaces: make([]Space, 1), Births: Births{Born: Tallies{{0, Amount{1, 16}}}}, Account: Account{Holdings: make([]Holding, 1)},
		}})
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
	}
	e, kept := window.Excerpt(), 0
	for _, line := range e.events {
		kept += len(line)
	}
	r, err := e.Read()
	if err != nil || kept > limit*3/2 {
		t.Fatalf("%d bytes are kept; %v", kept, err)
	}
	var born Amount
	for _, e := range r.Events {
		if e.Trace != nil {
			born.Add(e.Trace.Born.Total())
		}
	}
	if first := r.Events[1].Look; born != (Amount{traces, 16 * traces}) || first == nil || first.At != 0 {
		t.Errorf("born: %v; the first account: %v", born, first)
	}
}
