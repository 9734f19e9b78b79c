package bytecode

// An Effect is what an instruction takes from the operand stack and leaves on
// it, bottom first, with a letter for each value: I, J, F, D, or A for a reference.
type Effect struct{ Takes, Leaves string }

// Slots counts the stack slots of one side of an Effect.
func Slots(values string) int {
	n := len(values)
	for i := range len(values) {
		if values[i] == 'J' || values[i] == 'D' {
			n++
		}
	}
	return n
}

// Effect is that of a decoded instruction. It is empty for those that Shuffle
// describes, and for those whose effect depends on their operands: Ldc,
// Multianewarray, and the field and invoke instructions.
func (op Op) Effect() *Effect { return &effects[op] }

var effects = func() (table [256]Effect) {
	set := func(takes, leaves string, ops ...Op) {
		for _, op := range ops {
			table[op] = Effect{takes, leaves}
		}
	}
	for i, t := range []string{"I", "J", "F", "D", "A", "I", "I", "I"} { // the last three: byte, char, short
		k := Op(i)
		set("AI", t, Iaload+k)
		set("AI"+t, "", Iastore+k)
		if i < 5 {
			set("", t, Iload+k)
			set(t, "", Istore+k, Ireturn+k)
		}
		if i < 4 {
			set(t+t, t, Iadd+k, Isub+k, Imul+k, Idiv+k, Irem+k)
			set(t, t, Ineg+k)
		}
		if i < 2 {
			set(t+"I", t, Ishl+k, Ishr+k, Iushr+k)
			set(t+t, t, Iand+k, Ior+k, Ixor+k)
		}
	}
	for i, types := range []string{"IJ", "IF", "ID", "JI", "JF", "JD", "FI", "FJ", "FD", "DI", "DJ", "DF", "II", "II", "II"} {
		set(types[:1], types[1:], I2l+Op(i))
	}
	set("", "A", AconstNull, New, Jsr)
	set("", "I", Sipush)
	set("", "J", Lconst0, Lconst1, Ldc2W) // or a double, which is as wide
	set("", "F", Fconst0, Fconst1, Fconst2)
	set("", "D", Dconst0, Dconst1)
	set("JJ", "I", Lcmp)
	set("FF", "I", Fcmpl, Fcmpg)
	set("DD", "I", Dcmpl, Dcmpg)
	set("I", "", Ifeq, Ifne, Iflt, Ifge, Ifgt, Ifle, Tableswitch, Lookupswitch)
	set("II", "", IfIcmpeq, IfIcmpne, IfIcmplt, IfIcmpge, IfIcmpgt, IfIcmple)
	set("AA", "", IfAcmpeq, IfAcmpne)
	set("A", "", Ifnull, Ifnonnull, Athrow, Monitorenter, Monitorexit)
	set("I", "A", Newarray, Anewarray)
	set("A", "I", Arraylength, Instanceof)
	set("A", "A", Checkcast)
	return table
}()

// A Shuffle rearranges the top of the stack: it takes some slots, numbered from
// the lowest, and leaves those listed.
type Shuffle struct {
	Takes  int
	Leaves []uint8
}

// Shuffle describes an instruction from Pop to Swap, and is nil for others.
func (op Op) Shuffle() *Shuffle {
	if op < Pop || op > Swap {
		return nil
	}
	return &shuffles[op-Pop]
}

var shuffles = [...]Shuffle{
	{1, nil},                       // pop
	{2, nil},                       // pop2
	{1, []uint8{0, 0}},             // dup
	{2, []uint8{1, 0, 1}},          // dup_x1
	{3, []uint8{2, 0, 1, 2}},       // dup_x2
	{2, []uint8{0, 1, 0, 1}},       // dup2
	{3, []uint8{1, 2, 0, 1, 2}},    // dup2_x1
	{4, []uint8{2, 3, 0, 1, 2, 3}}, // dup2_x2
	{2, []uint8{1, 0}},             // swap
}

// Apply shuffles a stack, which must hold at least s.Takes slots, in place.
func Apply[T any](s *Shuffle, stack []T) []T {
	var taken [4]T
	base := len(stack) - s.Takes
	copy(taken[:], stack[base:])
	stack = stack[:base]
	for _, i := range s.Leaves {
		stack = append(stack, taken[i])
	}
	return stack
}
