package intrinsic

// The jobs. A method that only Go code stands in for needs none.
const (
	None ID = iota
	InitObject
	GetClass
	Clone
	IdentityHash
	IsArray
	IsPrimitive
	IsInterface
	IsHidden
	Modifiers
	Superclass
	IsAssignableFrom
	IsInstance
	Cast
	ComponentType
	CallerClass
	IsCompileConstant
	ProfileBoolean
	Materialize
	Sqrt
	Min
	Max
	Abs
	Rint
	Floor
	Ceil
	Sin
	Cos
	Tan
	Exp
	Log
	Log10
	Power
	Box
	MultiplyExact
	CRC32Byte
	CRC32
	CRC32C
	MultiplyHigh
	MultiplyAdd
	SameBits
	BitCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	CheckIndex
	NewArray
	ArrayLength
	ArrayCopy
	FillBytes
	FillChars
	FillInts
	FillLongs
	EqualBytes
	IndexOfByte
	Inflate
	HasNegatives
	CountPositives
	Mismatch
	CompareLatin1
	CompareUTF16
	CompareLatin1ToUTF16
	CompareUTF16ToLatin1
	FindLatin1Char
	FindUTF16Char
	FindLatin1
	FindUTF16
	FindLatin1InUTF16
	GetUTF16
	PutUTF16
	EncodeBase64
	DecodeBase64
	CurrentThread
	SetCurrentThread
	CarrierThread
	ScopedValues
	SetScopedValues
	Pin
	Unpin
	Nothing
	SpinWait
	Referent
	RefersTo
	ReachabilityFence
	Fence
	FullFence
	AllocateInstance
	CopyMemory
	UnsafeAccess
)

// A routine is bound to one method, so its line has a descriptor.
var table = []Intrinsic{
	// Objects and classes.
	{InitObject, Instruction, "java/lang/Object", "<init>", ""},
	{GetClass, Instruction, "java/lang/Object", "getClass", ""},
	{Clone, Graph | Routine, "java/lang/Object", "clone", "()Ljava/lang/Object;"},
	{IdentityHash, Routine, "java/lang/Object", "hashCode", "()I"},
	{IdentityHash, Routine, "java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I"},
	{IsArray, Graph | Routine | Go, "java/lang/Class", "isArray", "()Z"},
	{IsPrimitive, Graph | Go, "java/lang/Class", "isPrimitive", ""},
	{IsInterface, Graph | Go, "java/lang/Class", "isInterface", ""},
	{IsInstance, Graph | Routine, "java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z"},
	{Cast, Graph, "java/lang/Class", "cast", ""},
	{ComponentType, Graph, "java/lang/Class", "getComponentType", ""},
	{IsHidden, Graph, "java/lang/Class", "isHidden", ""},
	{Modifiers, Graph | Go, "java/lang/Class", "getModifiers", ""},
	{Superclass, Graph, "java/lang/Class", "getSuperclass", ""},
	{IsAssignableFrom, Graph | Routine, "java/lang/Class", "isAssignableFrom", "(Ljava/lang/Class;)Z"},
	{None, Go, "java/lang/Class", "getSigners", ""},
	{None, Go, "java/lang/Class", "setSigners", ""},
	{CallerClass, Graph, "jdk/internal/reflect/Reflection", "getCallerClass", ""},
	{None, Go, "java/lang/SecurityManager", "getClassContext", ""},
	{Materialize, Graph, "java/security/AccessController", "ensureMaterializedForStackWalk", ""},
	{ProfileBoolean, Graph, "java/lang/invoke/MethodHandleImpl", "profileBoolean", ""},
	{IsCompileConstant, Graph, "java/lang/invoke/MethodHandleImpl", "isCompileConstant", ""},

	// Numbers.
	{Sqrt, Instruction, "java/lang/Math", "sqrt", ""},
	{Sqrt, Instruction | Go, "java/lang/StrictMath", "sqrt", ""},
	{Rint, Graph, "java/lang/StrictMath", "rint", ""},
	{Floor, Graph, "java/lang/StrictMath", "floor", ""},
	{Ceil, Graph, "java/lang/StrictMath", "ceil", ""},
	{None, Go, "java/lang/StrictMath", "", ""},
	{Sin, Graph | Go, "java/lang/Math", "sin", ""},
	{Cos, Graph | Go, "java/lang/Math", "cos", ""},
	{Tan, Graph | Go, "java/lang/Math", "tan", ""},
	{Exp, Graph | Go, "java/lang/Math", "exp", ""},
	{Log, Graph | Go, "java/lang/Math", "log", ""},
	{Log10, Graph | Go, "java/lang/Math", "log10", ""},
	{Power, Graph | Go, "java/lang/Math", "pow", ""},
	{Box, Graph, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;"},
	{Box, Graph, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;"},
	{Box, Graph, "java/lang/Character", "valueOf", "(C)Ljava/lang/Character;"},
	{Box, Graph, "java/lang/Short", "valueOf", "(S)Ljava/lang/Short;"},
	{MultiplyExact, Graph, "java/lang/Math", "multiplyExact", ""},
	{Min, Graph, "java/lang/Math", "min", ""},
	{Max, Graph, "java/lang/Math", "max", ""},
	{Abs, Graph, "java/lang/Math", "abs", ""},
	{MultiplyHigh, Graph, "java/lang/Math", "multiplyHigh", ""},
	{MultiplyAdd, Graph, "java/lang/Math", "fma", ""},
	{SameBits, Graph, "java/lang/Float", "floatToRawIntBits", ""},
	{SameBits, Graph, "java/lang/Float", "intBitsToFloat", ""},
	{SameBits, Graph, "java/lang/Double", "doubleToRawLongBits", ""},
	{SameBits, Graph, "java/lang/Double", "longBitsToDouble", ""},
	{BitCount, Graph, "java/lang/Integer", "bitCount", ""},
	{BitCount, Graph, "java/lang/Long", "bitCount", ""},
	{LeadingZeros, Graph, "java/lang/Integer", "numberOfLeadingZeros", ""},
	{LeadingZeros, Graph, "java/lang/Long", "numberOfLeadingZeros", ""},
	{TrailingZeros, Graph, "java/lang/Integer", "numberOfTrailingZeros", ""},
	{TrailingZeros, Graph, "java/lang/Long", "numberOfTrailingZeros", ""},
	{ReverseBytes, Graph, "java/lang/Integer", "reverseBytes", ""},
	{ReverseBytes, Graph, "java/lang/Long", "reverseBytes", ""},

	// Arrays and strings.
	{CheckIndex, Graph, "jdk/internal/util/Preconditions", "checkIndex", ""},
	{NewArray, Graph | Routine, "java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;"},
	{ArrayLength, Graph, "java/lang/reflect/Array", "getLength", ""},
	{ArrayCopy, Routine, "java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V"},
	{FillBytes, Routine, "java/util/Arrays", "fill", "([BB)V"},
	{FillChars, Routine, "java/util/Arrays", "fill", "([CC)V"},
	{FillInts, Routine, "java/util/Arrays", "fill", "([II)V"},
	{FillLongs, Routine, "java/util/Arrays", "fill", "([JJ)V"},
	{EqualBytes, Routine, "java/lang/StringLatin1", "equals", "([B[B)Z"},
	{IndexOfByte, Routine, "java/lang/StringLatin1", "indexOfChar", "([BII)I"},
	{Inflate, Routine, "java/lang/StringLatin1", "inflate", "([BI[CII)V"},
	{HasNegatives, Routine, "java/lang/StringCoding", "hasNegatives", "([BII)Z"},
	{CountPositives, Routine, "java/lang/StringCoding", "countPositives", "([BII)I"},
	{Mismatch, Routine, "jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I"},
	{CompareLatin1, Routine, "java/lang/StringLatin1", "compareTo", "([B[B)I"},
	{CompareUTF16, Routine, "java/lang/StringUTF16", "compareTo", "([B[B)I"},
	{CompareLatin1ToUTF16, Routine, "java/lang/StringLatin1", "compareToUTF16", "([B[B)I"},
	{CompareUTF16ToLatin1, Routine, "java/lang/StringUTF16", "compareToLatin1", "([B[B)I"},
	{FindLatin1Char, Routine, "java/lang/StringLatin1", "indexOfChar", "([BIII)I"},
	{FindUTF16Char, Routine, "java/lang/StringUTF16", "indexOfChar", "([BIII)I"},
	{FindLatin1, Routine, "java/lang/StringLatin1", "indexOf", "([BI[BII)I"},
	{FindUTF16, Routine, "java/lang/StringUTF16", "indexOfUnsafe", "([BI[BII)I"},
	{FindLatin1InUTF16, Routine, "java/lang/StringUTF16", "indexOfLatin1Unsafe", "([BI[BII)I"},
	{GetUTF16, Graph, "java/lang/StringUTF16", "getChar", ""},
	{PutUTF16, Graph, "java/lang/StringUTF16", "putChar", ""},
	{EncodeBase64, Routine, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V"},
	{DecodeBase64, Routine, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I"},

	// Checksums, digests and ciphers.
	{CRC32Byte, Graph, "java/util/zip/CRC32", "update", "(II)I"},
	{CRC32, Routine, "java/util/zip/CRC32", "updateBytes0", "(I[BII)I"},
	{CRC32C, Routine | Go, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I"},
	{None, Go, "java/util/zip/CRC32C", "updateDirectByteBuffer", ""},
	{None, Go, "sun/security/provider/DigestBase", "implCompressMultiBlock0", ""},
	{None, Go, "sun/security/provider/MD5", "implCompress0", ""},
	{None, Go, "sun/security/provider/SHA", "implCompress0", ""},
	{None, Go, "sun/security/provider/SHA2", "implCompress0", ""},
	{None, Go, "sun/security/provider/SHA5", "implCompress0", ""},
	{None, Go, "sun/security/provider/SHA3", "implCompress0", ""},
	{None, Go, "com/sun/crypto/provider/AESCrypt", "implEncryptBlock", ""},
	{None, Go, "com/sun/crypto/provider/AESCrypt", "implDecryptBlock", ""},
	{None, Go, "com/sun/crypto/provider/ElectronicCodeBook", "implECBEncrypt", ""},
	{None, Go, "com/sun/crypto/provider/ElectronicCodeBook", "implECBDecrypt", ""},
	{None, Go, "com/sun/crypto/provider/CounterMode", "implCrypt", ""},
	{None, Go, "com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", ""},
	{None, Go, "com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", ""},
	{None, Go, "com/sun/crypto/provider/GHASH", "processBlocks", ""},
	{None, Go, "com/sun/crypto/provider/ChaCha20Cipher", "implChaCha20Block", ""},
	{None, Go, "com/sun/crypto/provider/Poly1305", "processMultipleBlocks", ""},
	{None, Go, "java/math/BigInteger", "oddModPow", ""},
	{None, Go, "java/math/BigInteger", "implMultiplyToLen", ""},
	{None, Go, "java/math/BigInteger", "implSquareToLen", ""},

	// Threads and references.
	{CurrentThread, Graph | Routine, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;"},
	{SpinWait, Graph, "java/lang/Thread", "onSpinWait", ""},
	{Referent, Graph | Go, "java/lang/ref/Reference", "get", ""},
	{RefersTo, Graph, "java/lang/ref/Reference", "refersTo0", ""},
	{RefersTo, Graph, "java/lang/ref/PhantomReference", "refersTo0", ""},
	{ReachabilityFence, Graph, "java/lang/ref/Reference", "reachabilityFence", ""},

	// Virtual threads: all that a switch calls, but for the switch itself.
	{SetCurrentThread, Routine, "java/lang/Thread", "setCurrentThread", "(Ljava/lang/Thread;)V"},
	{CarrierThread, Routine, "java/lang/Thread", "currentCarrierThread", "()Ljava/lang/Thread;"},
	{ScopedValues, Routine, "java/lang/Thread", "scopedValueCache", "()[Ljava/lang/Object;"},
	{SetScopedValues, Routine, "java/lang/Thread", "setScopedValueCache", "([Ljava/lang/Object;)V"},
	{Pin, Routine, "jdk/internal/vm/Continuation", "pin", "()V"},
	{Unpin, Routine, "jdk/internal/vm/Continuation", "unpin", "()V"},
	{Nothing, Routine, "java/lang/VirtualThread", "notifyJvmtiMount", "(Z)V"},
	{Nothing, Routine, "java/lang/VirtualThread", "notifyJvmtiUnmount", "(Z)V"},
	{Nothing, Routine, "java/lang/VirtualThread", "notifyJvmtiHideFrames", "(Z)V"},
	{Nothing, Routine, "java/lang/VirtualThread", "notifyJvmtiDisableSuspend", "(Z)V"},

	// Unsafe. Its accessors are told apart by their shapes.
	{Fence, Graph | Go, "jdk/internal/misc/Unsafe", "loadFence", ""},
	{Fence, Graph | Go, "jdk/internal/misc/Unsafe", "storeFence", ""},
	{Fence, Graph, "jdk/internal/misc/Unsafe", "storeStoreFence", ""},
	{FullFence, Graph, "jdk/internal/misc/Unsafe", "fullFence", ""},
	{AllocateInstance, Graph, "jdk/internal/misc/Unsafe", "allocateInstance", ""},
	{CopyMemory, Routine, "jdk/internal/misc/Unsafe", "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V"},
	{UnsafeAccess, Graph, "jdk/internal/misc/Unsafe", "", ""},
}
