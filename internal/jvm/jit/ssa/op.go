package ssa

import (
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
)

// An Op is an operation. Arithmetic takes its type from the value's Kind.
type Op uint8

// The operations. Arguments are in parentheses.
const (
	Invalid Op = iota
	Const
	Param // the word Aux of the frame
	Phi
	Materialize // (constant), in a register
	Removed     // an allocation that lives on only in states

	// A back end need not have these. See [Func.Has].
	Select       // (a, b, x, y): x if Cond holds of a and b, or else y
	Address      // (object or null): where it is, or 0, until objects next move
	LoadAt       // (address, index), at Scale times the index plus Aux; an int index is not negative
	StoreAt      // (address, value, index)
	Spend        // (ticks), of the countdown to the next poll
	VectorLoop   // (trips, arguments...), of its Kernel
	VectorResult // the one numbered Aux, of the VectorLoop just before

	Add
	Sub
	Mul
	MulHigh
	Div // of integers: the divisor is not 0
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Ushr
	Min // of floats too, by Java's rules
	Max
	Rotate // (x, constant), to the right
	Neg
	Abs
	Sqrt
	Rint // these three are of doubles
	Floor
	Ceil
	MulAdd   // (a, b, c): a*b + c, rounded once
	PopCount // these three yield an Int whatever they count in
	LeadingZeros
	TrailingZeros
	ReverseBytes
	Narrow  // to the kind Memory
	Convert // as a cast does
	Bits    // the same bits as another kind
	Compare // -1, 0 or 1; Aux for NaN
	Test    // (a, b): 1 if Cond holds, or else 0

	Mirror     // of Class
	TypeID     // (object)
	ClassOf    // (type id)
	Length     // (array)
	InstanceOf // (object or null), of Class
	CurrentThread

	Load         // (object), at offset Aux
	LoadElement  // (array, index)
	Store        // (object, value); Volatile
	StoreElement // (array, value, index)
	RawLoad      // (object or null, offset)
	RawStore     // (object or null, offset, value)
	RawSwap      // the same, yielding the old value
	RawAdd
	RawExchange // (object or null, offset, value, expected)
	Fence       // Volatile if the processor must do something too; Aux is 1 in a loop that spins
	LoadSite
	StoreSite

	Pin         // (value), which in this block is exactly of Class, or has passed the check Aux
	CheckNull   // (object)
	CheckBounds // (index, length)
	CheckCast   // (object or null), to Class; Aux, if not 0, is the type id that it is likely to have
	CheckClass  // (object), which is exactly of Class
	CheckStore  // (array, value)
	Guard       // (a, b): Cond holds

	New
	NewArray      // (length)
	NewMultiArray // (lengths...)
	Finalize      // (object): register it if its class has a finalizer
	Lock
	Unlock
	Poll        // Aux is how often the interpreter has passed it
	KeepAlive   // (objects...)
	LoopEntry   // holds the state before a loop, for the checks that are hoisted there
	LoopHead    // holds the state at the start of a trip; Aux is about how many the loop makes
	Raise       // (operands...): the exception for the vm.Failure Aux; Volatile if it must be made even when unused
	Caught      // the exception, first in the second successor of a Landing
	Call        // (entry, arguments...)
	CallVirtual // (resolved entry, arguments...)

	Goto
	If     // (a, b): the first successor if Cond holds
	Switch // (key), counted from 0
	Return
	Trap    // leave for the interpreter
	Landing // follows a call: the first successor if that returns
	Throw   // (exception), to the caller; or, if it Restores, from the interpreter
)

// InObject is the Aux of a raw access whose object is not null, from the prove pass on.
const InObject = 1

type traits uint16

const (
	pure        traits = 1 << iota // a function of its arguments
	commutative                    //
	reads                          // may be dropped if unused, but depends on memory
	check                          // may leave for the interpreter; otherwise pure
	yields                         // its result is its first argument
	collects                       // objects may move
	clobbers                       // any memory may change, or must be read again
	calls                          // no register survives
)

var ops = [...]struct {
	name   string
	traits traits
}{
	Invalid: {"Invalid", 0}, Const: {"Const", pure}, Param: {"Param", reads}, Phi: {"Phi", reads},
	Materialize: {"Materialize", pure}, Removed: {"Removed", 0},
	Add: {"Add", pure | commutative}, Sub: {"Sub", pure}, Mul: {"Mul", pure | commutative}, MulHigh: {"MulHigh", pure | commutative},
	Div: {"Div", pure}, Rem: {"Rem", pure},
	And: {"And", pure | commutative}, Or: {"Or", pure | commutative}, Xor: {"Xor", pure | commutative},
	Shl: {"Shl", pure}, Shr: {"Shr", pure}, Ushr: {"Ushr", pure}, Min: {"Min", pure | commutative}, Max: {"Max", pure | commutative},
	Rotate: {"Rotate", pure}, Rint: {"Rint", pure}, Floor: {"Floor", pure}, Ceil: {"Ceil", pure},
	Neg: {"Neg", pure}, Abs: {"Abs", pure}, Sqrt: {"Sqrt", pure}, MulAdd: {"MulAdd", pure}, PopCount: {"PopCount", pure},
	LeadingZeros: {"LeadingZeros", pure}, TrailingZeros: {"TrailingZeros", pure}, ReverseBytes: {"ReverseBytes", pure},
	Narrow: {"Narrow", pure}, Convert: {"Convert", pure}, Bits: {"Bits", pure}, Compare: {"Compare", pure}, Test: {"Test", pure},
	Mirror: {"Mirror", pure}, TypeID: {"TypeID", pure}, ClassOf: {"ClassOf", pure}, Length: {"Length", pure},
	InstanceOf: {"InstanceOf", pure}, CurrentThread: {"CurrentThread", pure},
	Load: {"Load", reads}, LoadElement: {"LoadElement", reads}, Store: {"Store", 0}, StoreElement: {"StoreElement", 0},
	RawLoad: {"RawLoad", reads}, RawStore: {"RawStore", 0}, RawSwap: {"RawSwap", clobbers}, RawAdd: {"RawAdd", clobbers},
	RawExchange: {"RawExchange", clobbers}, Fence: {"Fence", clobbers}, LoadSite: {"LoadSite", reads}, StoreSite: {"StoreSite", 0},
	Pin: {"Pin", reads | yields}, CheckNull: {"CheckNull", check | yields}, CheckBounds: {"CheckBounds", check | yields},
	CheckCast: {"CheckCast", check | yields}, CheckClass: {"CheckClass", check | yields},
	CheckStore: {"CheckStore", check}, Guard: {"Guard", check},
	New: {"New", collects}, NewArray: {"NewArray", collects}, NewMultiArray: {"NewMultiArray", collects}, Finalize: {"Finalize", collects},
	Lock: {"Lock", collects | clobbers}, Unlock: {"Unlock", collects | clobbers}, Poll: {"Poll", collects},
	KeepAlive: {"KeepAlive", 0}, LoopEntry: {"LoopEntry", 0}, LoopHead: {"LoopHead", 0},
	Select: {"Select", pure}, Address: {"Address", reads}, LoadAt: {"LoadAt", reads}, StoreAt: {"StoreAt", 0}, Spend: {"Spend", 0},
	VectorLoop: {"VectorLoop", clobbers | calls}, VectorResult: {"VectorResult", 0},
	Call: {"Call", collects | clobbers | calls}, CallVirtual: {"CallVirtual", collects | clobbers | calls},
	Goto: {"Goto", 0}, If: {"If", 0}, Switch: {"Switch", 0}, Return: {"Return", 0}, Trap: {"Trap", 0},
	Raise: {"Raise", collects}, Caught: {"Caught", 0}, Landing: {"Landing", 0}, Throw: {"Throw", 0},
}

func (op Op) String() string   { return ops[op].name }
func (op Op) is(t traits) bool { return ops[op].traits&t != 0 }

// IsOptional reports whether the operation is one that the passes make only to be quicker.
func (op Op) IsOptional() bool { return op >= Select && op <= VectorResult }

// Collects reports whether objects may move during the operation.
func (op Op) Collects() bool { return op.is(collects) }

// MayExit reports whether the machine code of v may ask Go to do its work.
func (v *Value) MayExit() bool {
	switch v.Op {
	case InstanceOf, CheckCast, CheckStore, Throw:
		return true
	case Store, StoreElement:
		return v.Memory == class.Reference
	}
	return v.Op.Collects() && !v.Op.IsCall()
}

// IsCall reports whether the operation destroys every register.
func (op Op) IsCall() bool { return op.is(calls) }

// A Reason says why code leaves for the interpreter.
type Reason uint8

// The reasons.
const (
	Throwing     Reason = iota // an exception has come where none had before
	Unreached                  // the code had never run
	Untaken                    // a branch had never gone this way: see [BranchOf]
	Mispredicted               // a receiver is of another class than those seen
	Hoisted                    // a check failed before its loop
	OuterLoop                  // a loop round the one that the code starts in needs code of its own
	Forced                     // only the interpreter does this, or the stress mode asks
	Outgrown                   // a loop has run long in thrifty code
	Lengthened                 // a loop that was too short for a copy has become long
)

func (r Reason) String() string {
	return [...]string{"throwing", "unreached", "untaken", "mispredicted", "hoisted", "outer loop", "forced", "outgrown", "lengthened"}[r]
}

// IsGuess reports whether compiling again would do better.
func (r Reason) IsGuess() bool { return r < OuterLoop }

// BranchOf returns the Aux of a Trap for one way of a branch in its own method.
func BranchOf(index int, jumps bool) int64 {
	if jumps {
		return int64(index)
	}
	return ^int64(index)
}

// A Cond compares two values. Each is next to its negation. Floating-point
// values use only Lt and Le, which are false for NaN; but after the prove pass an If may use Eq.
type Cond uint8

// The conditions.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Le
	Gt
)

func (c Cond) String() string { return [...]string{"==", "!=", "<", ">=", "<=", ">"}[c] }

// Not returns the negation, for integers.
func (c Cond) Not() Cond { return c ^ 1 }

func (c Cond) swapped() Cond { return [...]Cond{Eq, Ne, Gt, Le, Ge, Lt}[c] }

func (c Cond) holds(a, b int64) bool {
	return [...]bool{a == b, a != b, a < b, a >= b, a <= b, a > b}[c]
}

// A Region is a set of kinds of memory. Fields alias by a hash, and elements by
// kind; neither aliases the other.
type Region uint64

const fieldBits = 55 // of which the last is arenas

// Some regions.
const (
	OffHeap           Region = 1 << 63
	PrimitiveElements Region = (1<<7 - 1) << fieldBits
	AllElements       Region = (1<<8 - 1) << fieldBits
	Untouched                = arenas // by a call that only reads
	everywhere               = ^Region(0)
	// arenas is whether foreign memory is still there. Whoever frees it waits only until
	// each thread has been at a safepoint, so that must be read again after every one.
	arenas Region = 1 << (fieldBits - 1)
)

// Field returns the region of a field.
func Field(f *class.Field) Region {
	if f.Name == "state" && strings.HasPrefix(f.Class.Name, "jdk/internal/foreign/") {
		return arenas
	}
	return 1 << ((uintptr(f.Class.ID)*7 + uintptr(f.Index)) % (fieldBits - 1))
}

// Elements returns the region of the arrays of a kind.
func Elements(kind class.Kind) Region {
	return 1 << (fieldBits + max(strings.IndexByte("BCSIJFDL", byte(kind)), 0)) // booleans are bytes
}

// region returns the memory that a load or store touches.
func (v *Value) region() Region {
	switch {
	case v.Touches != 0:
		return v.Touches
	case v.Op == Load || v.Op == Store:
		return arenas - 1
	case v.Op == LoadElement || v.Op == StoreElement:
		return Elements(v.Memory)
	}
	return everywhere
}

// writes returns the memory that must be read again after v.
func (v *Value) writes() Region {
	switch {
	case v.Op == Call && v.Touches != 0:
		return v.Touches | arenas
	case v.Volatile || v.Op.is(clobbers):
		return everywhere
	case v.Op == Store || v.Op == StoreElement || v.Op == RawStore || v.Op == StoreAt:
		return v.region()
	case v.Op.Collects():
		return arenas
	}
	return 0
}

// isPlainLoad reports whether v is a load that may be shared or moved.
func (v *Value) isPlainLoad() bool {
	return (v.Op == Load || v.Op == LoadElement || v.Op == LoadAt) && !v.Volatile
}

func isInteger(k class.Kind) bool { return k == class.Int || k == class.Long }
