package ir

import "github.com/tenure/tenure/internal/jvm/class"

// Hooks let a recording see into the code. Either may be nil.
type Hooks struct {
	Sites Sites
	// KeepsLocals picks the methods whose locals stay roots to their end, even
	// in compiled code. If a void one sets sites, it stops before it returns.
	KeepsLocals func(*class.Method) bool
}

// Sites numbers the places in a program that allocate, for a recording. Any
// thread may call it, and it must not allocate in the Java heap.
//
// A method of the program sets its thread's site before each call and
// allocation, and puts its caller's back when it ends. So what library code
// allocates belongs to the nearest line of the program. Site 0 is the JDK's own.
type Sites interface {
	// SetsSites reports whether a method is the program's, and has lines of its own.
	SetsSites(*class.Method) bool
	// SiteOf returns the number of a bytecode in such a method, always the same one.
	SiteOf(m *class.Method, bci int) uint32
}

// ServesRecording reports whether an instruction is there only because sites are set.
func (c *Code) ServesRecording(index int) bool {
	op := c.Instrs[index].Op
	return op >= SaveSite && op <= SetSite || op == Rare && c.Result(index) == class.Void
}

// Size returns the number of instructions, without those that serve a
// recording: whatever depends on it is decided alike with and without one.
func (c *Code) Size() int {
	size := len(c.Instrs)
	for i := 0; c.SetsSites && i < len(c.Instrs); i++ {
		if c.ServesRecording(i) {
			size--
		}
	}
	return size
}

func (t *translator) savedSiteRegister() uint16 { return uint16(t.base - 1) }

func (t *translator) setSite() {
	if t.sites != nil {
		t.emit(Instr{Op: SetSite, Y: t.sites.SiteOf(t.method, int(t.here.bci))})
	}
}
