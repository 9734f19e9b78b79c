package bytecode

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// BuilderClass is the one whose chains [BuilderChain] finds.
const BuilderClass = "java/lang/StringBuilder"

// BuilderChain follows a StringBuilder from the instruction that makes it. If it only stays on the operand
// stack, to be constructed, appended to and turned into a String, that returns where those calls are. It
// takes at most so many, and only the appending of strings, integers, characters and booleans.
func BuilderChain(pool *classfile.Pool, code []byte, bci, most int) (calls []int) {
	const builder = "L" + BuilderClass + ";"
	appends := []string{"(Ljava/lang/String;)" + builder, "(I)" + builder, "(J)" + builder, "(C)" + builder, "(Z)" + builder}
	made, _ := Decode(code, bci)
	in, err := Decode(code, made.Next)
	if err != nil || in.Op != Dup {
		return nil
	}
	above, ahead := 0, map[int]int{} // the slots above the builder, now and at the targets of jumps
	for falls := true; len(calls) < most; {
		bci = in.Next
		if depth, isTarget := ahead[bci]; isTarget {
			delete(ahead, bci)
			above, falls = depth, true
		}
		if in, err = Decode(code, bci); err != nil || !falls || in.Op >= Jsr && in.Op <= Return || in.Op == Athrow {
			return nil
		}
		takes, leaves := in.slots(pool)
		if takes <= above {
			above += leaves - takes
			if in.Op >= Ifeq && in.Op <= Goto || in.Op == Ifnull || in.Op == Ifnonnull {
				if ahead[in.Target], falls = above, in.Op != Goto; in.Target <= bci {
					return nil
				}
			}
			continue
		}
		if takes != above+1 || len(ahead) > 0 || in.Op != Invokespecial && in.Op != Invokevirtual {
			return nil
		}
		owner, name, descriptor := pool.Member(uint16(in.Index))
		switch calls, above = append(calls, bci), 0; {
		case pool.ClassName(owner) != BuilderClass:
			return nil
		case name == "toString":
			return calls
		case name == "<init>" && (descriptor == "()V" || descriptor == "(Ljava/lang/String;)V"):
		case name != "append" || !slices.Contains(appends, descriptor):
			return nil
		}
	}
	return nil
}
