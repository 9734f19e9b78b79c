package ir

// An Op is an operation of the register code. The suffixes I, L, F and D name
// the type; K says that the last operand is a constant.
type Op uint16

// The operations.
const (
	// Enter is the code of every method that the fast path cannot start. It
	// is zero, so that an entry with no code leads to one.
	Enter Op = iota
	// Resolve stands for a bytecode that names the constant pool, until it is
	// replaced by the operation for what it names.
	Resolve
	Rare    // run by the slow path, from the bytecode
	Exit    // back to the Go code that called Java
	Resume  // back to the compiled code that called the interpreter
	Profile // follows each call: see [CallProfile]
	Catch   // the start of a handler; the exception is already in A

	Move
	Const

	AddI
	SubI
	MulI
	DivI
	RemI
	ShlI
	ShrI
	UshrI
	AddL
	SubL
	MulL
	DivL
	RemL
	ShlL
	ShrL
	UshrL
	And
	Or
	Xor

	AddIK
	MulIK
	DivIK // by neither 0 nor -1, like the other constant divisions
	RemIK
	ShlIK
	UshrIK
	AddLK
	MulLK
	DivLK
	RemLK
	ShlLK
	ShrK
	UshrLK
	AndK
	OrK
	XorK

	AddF
	SubF
	MulF
	DivF
	AddD
	SubD
	MulD
	DivD
	SqrtD

	ToByte
	ToChar
	ToShort
	ToInt
	LongToFloat
	LongToDouble
	FloatToDouble
	DoubleToFloat
	FloatToInt
	FloatToLong
	DoubleToInt
	DoubleToLong

	CmpL
	CmpF // X is the result for NaN
	CmpD

	// Branches compare B with C, or with Y, and jump by X. See [Instr.Outcome].
	IfEq
	IfNe
	IfLt
	IfLe
	IfEqK
	IfNeK
	IfLtK
	IfGeK
	IfLtD
	IfLeD
	IfNotLtD
	IfNotLeD
	Goto
	Loop // a backward Goto, which counts down, and counts its [Instr.Trips]
	Poll // the same before a backward branch, without the jump

	// A switch on B is followed by Y jumps and the default one. A table starts
	// at the key X; the jumps of a lookup hold their keys, in order, in Y.
	TableSwitch
	LookupSwitch

	// Fields of B, at offset X.
	Get8
	GetChar
	GetShort
	Get32
	Get64
	GetRef
	PutBool
	Put8
	Put16
	Put32
	Put64
	PutRef
	PutVolatile // of the kind C

	// Statics of the class with id Y, at offset X.
	GetStatic8
	GetStaticChar
	GetStaticShort
	GetStatic32
	GetStatic64
	GetStaticRef
	PutStaticBool
	PutStatic8
	PutStatic16
	PutStatic32
	PutStatic64
	PutStaticRef
	PutStaticVolatile

	// Elements of B, at index C.
	Load8
	LoadChar
	LoadShort
	Load32
	Load64
	LoadRef
	Store8
	Store16
	Store32
	Store64
	StoreRef
	Length

	Mirror     // the Class object of the class with id Y
	Constant   // its resolved constant number X
	ClassOf    // Object.getClass of C
	New        // of the class with id Y and size X
	NewArray   // of the class with id Y and length B; X is the size of an element
	InitObject // Object.<init> of B, which registers it for finalization
	CheckCast  // of B to the class with id Y
	InstanceOf
	Throw
	MonitorEnter
	MonitorExit
	// In a method that cannot be proved to lock in pairs, the slow path keeps
	// a record of what each frame holds.
	EnterChecked
	ExitChecked
	CheckReleased // before a return

	SaveSite    // the thread's allocation site, to A
	RestoreSite // from B
	SetSite     // to Y

	// A call starts a frame at register B. See [Instr.Argument].
	CallStatic    // the entry X
	CallDirect    // the entry X, after a null check
	CallVirtual   // what the receiver's table has for the entry X
	InvokeBasic   // the receiver's lambda form
	LinkToStatic  // the MemberName in register X
	LinkToSpecial // the same, after a null check
	LinkToVirtual // what the receiver's table has for that MemberName
	Return
	ReturnVoid
)
