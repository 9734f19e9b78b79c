package library

const (
	class          = "java/lang/Class"
	loader         = "java/lang/ClassLoader"
	module         = "java/lang/Module"
	directives     = "java/lang/AssertionStatusDirectives"
	nativeLibrary  = "jdk/internal/loader/NativeLibraries$NativeLibraryImpl"
	url            = "java/net/URL"
	str            = "java/lang/String"
	bits           = "java/nio/Bits"
	inflater       = "java/util/zip/Inflater"
	thread         = "java/lang/Thread"
	threadHolder   = "java/lang/Thread$FieldHolder"
	virtualThread  = "java/lang/VirtualThread"
	continuation   = "jdk/internal/vm/Continuation"
	chunk          = "jdk/internal/vm/StackChunk"
	snapshot       = "jdk/internal/vm/ThreadSnapshot"
	snapshotLock   = snapshot + "$ThreadLock"
	accessContext  = "java/security/AccessControlContext"
	throwable      = "java/lang/Throwable"
	element        = "java/lang/StackTraceElement"
	stackFrame     = "java/lang/StackFrameInfo"
	liveFrame      = "java/lang/LiveStackFrameInfo"
	classFrame     = "java/lang/ClassFrameInfo"
	reference      = "java/lang/ref/Reference"
	softReference  = "java/lang/ref/SoftReference"
	reflectedField = "java/lang/reflect/Field"
	method         = "java/lang/reflect/Method"
	constructor    = "java/lang/reflect/Constructor"
	component      = "java/lang/reflect/RecordComponent"
	parameter      = "java/lang/reflect/Parameter"
	member         = "java/lang/invoke/MemberName"
	resolvedMethod = "java/lang/invoke/ResolvedMethodName"
	methodType     = "java/lang/invoke/MethodType"
	upcall         = "jdk/internal/foreign/abi/UpcallLinker$CallRegs"
	storage        = "jdk/internal/foreign/abi/VMStorage"
	system         = "java/lang/System"
	launcher       = "sun/launcher/LauncherHelper"
	constants      = "jdk/internal/misc/UnsafeConstants"
	management     = "sun/management/VMManagementImpl"
	origin         = "com/sun/management/VMOption$Origin"
	descriptor     = "java/io/FileDescriptor"
	process        = "java/lang/ProcessHandleImpl$Info"
	inetAddress    = "java/net/InetAddress"
	holder6        = "java/net/Inet6Address$Inet6AddressHolder"
	netInterface   = "java/net/NetworkInterface"
	binding        = "java/net/InterfaceAddress"
)

const anObject = "Ljava/lang/Object;"

var boxes = []string{
	"java/lang/Boolean", "java/lang/Byte", "java/lang/Character", "java/lang/Short",
	"java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double",
}

// The fields that the VM adds. They are laid out in this order.
var (
	// These two also bring a Class object to HotSpot's size.
	ClassTraits = added("traits", "I", class)
	ClassSuper  = added("super", "I", class)

	ID              = added("id", "I", class, loader, module) // the key of the VM's record
	ClassSize       = added("size", "I", class)               // of the Class object with its statics
	ClassStaticRefs = added("staticRefs", "I", class)         // how many of those are references
	ClassConstants  = added("constants", anObject, class)     // an Object[] of resolved constants
	ClassArray      = added("array", anObject, class)         // the Class object of its array type
	ClassDomain     = added("domain", anObject, class)
	ClassSigners    = added("signers", anObject, class)
	LoaderKept      = added("kept", anObject, loader)           // a chain of objects that live as long as it does
	MemberOffset    = added("index", "J", member)               // of a field
	ResolvedTarget  = added("target", "I", resolvedMethod)      // the address of the method's Entry
	FrameVersion    = added("version", "S", stackFrame)         // of the method's class
	ResolvedHolder  = added("holder", anObject, resolvedMethod) // the Class object of the method
)

// Classes, loaders and modules.
var (
	ClassName               = field("name", class)
	ClassLoader             = field("classLoader", class)
	ClassModule             = field("module", class)
	ClassComponent          = field("componentType", class)
	ClassData               = field("classData", class)
	ClassRedefinitions      = field("classRedefinedCount", class)
	ClassModifiers          = field("modifiers", class).only(25)
	ClassPrimitive          = field("primitive", class).only(25)
	ClassProtectionDomain   = field("protectionDomain", class).only(25)
	LoaderName              = field("name", loader)
	LoaderNameAndID         = field("nameAndId", loader)
	LoaderParent            = field("parent", loader)
	LoaderUnnamedModule     = field("unnamedModule", loader)
	LoaderParallelLocks     = field("parallelLockMap", loader)
	ModuleName              = field("name", module)
	ModuleLoader            = field("loader", module)
	AssertionDefault        = field("deflt", directives)
	AssertionClasses        = field("classes", directives)
	AssertionClassEnabled   = field("classEnabled", directives)
	AssertionPackages       = field("packages", directives)
	AssertionPackageEnabled = field("packageEnabled", directives)
	NativeLibraryVersion    = field("jniVersion", nativeLibrary)
	NativeLibraryHandle     = field("handle", nativeLibrary)
	DomainCodeSource        = field("codesource", "java/security/ProtectionDomain").forTools()
	CodeSourceLocation      = field("location", "java/security/CodeSource").forTools()
	URLProtocol             = field("protocol", url).forTools()
	URLPath                 = field("path", url).forTools()
)

// Strings, boxes and buffers.
var (
	StringValue     = field("value", str)
	StringCoder     = field("coder", str)
	CompactStrings  = field("COMPACT_STRINGS", str)
	BoxValue        = field("value", boxes...)
	BoxCache        = field("cache", "java/lang/Integer$IntegerCache", "java/lang/Long$LongCache", "java/lang/Character$CharacterCache", "java/lang/Short$ShortCache").sometimes()
	BufferAddress   = field("address", "java/nio/Buffer")
	BufferCapacity  = field("capacity", "java/nio/Buffer")
	BufferCleaner   = field("cleaner", "java/nio/DirectByteBuffer").forTools()
	BufferFile      = field("fd", "java/nio/MappedByteBuffer").forTools()
	CleanerNext     = field("next", "jdk/internal/ref/Cleaner").forTools() // itself, once it has run
	DirectCount     = field("COUNT", bits).forTools()
	DirectCapacity  = field("TOTAL_CAPACITY", bits).forTools()
	DirectLimit     = field("MAX_MEMORY", bits).forTools()
	AtomicLongValue = field("value", "java/util/concurrent/atomic/AtomicLong").forTools()
	InflaterRead    = field("inputConsumed", inflater)
	InflaterWritten = field("outputConsumed", inflater)
)

// Threads. Their state is in the Thread itself, or from JDK 19 in a holder.
var (
	ThreadName              = field("name", thread)
	ThreadNumber            = field("eetop", thread)
	ThreadID                = field("tid", thread)
	ThreadInterrupted       = field("interrupted", thread)
	ThreadParkBlocker       = field("parkBlocker", thread)
	ThreadContextLoader     = field("contextClassLoader", thread)
	ThreadHolder            = field("holder", thread).only(21, 25)
	ThreadStillborn         = field("stillborn", thread).only(17)
	ThreadFirstID           = field("PRIMORDIAL_TID", thread).only(25)
	ThreadAccessContext     = field("inheritedAccessControlContext", thread).only(17, 21)
	ThreadStatus            = field("threadStatus", thread, threadHolder).only(17, 21, 25)
	ThreadPriority          = field("priority", thread, threadHolder).only(17, 21, 25)
	ThreadDaemon            = field("daemon", thread, threadHolder).only(17, 21, 25)
	ThreadStackSize         = field("stackSize", thread, threadHolder).only(17, 21, 25)
	SynchronizerOwner       = field("exclusiveOwnerThread", "java/util/concurrent/locks/AbstractOwnableSynchronizer")
	AccessDomains           = field("context", accessContext)
	AccessPrivileged        = field("isPrivileged", accessContext).only(17, 21)
	AccessPrivilegedContext = field("privilegedContext", accessContext).only(17, 21)
	AccessAuthorized        = field("isAuthorized", accessContext).only(17, 21)
)

// Virtual threads.
var (
	VirtualContinuation = field("cont", virtualThread).only(21, 25)
	VirtualState        = field("state", virtualThread).only(21, 25)
	VirtualNotified     = field("notified", virtualThread).only(25)
	VirtualListed       = field("onWaitingList", virtualThread).only(25)
	VirtualNext         = field("next", virtualThread).only(25)
	VirtualTimeout      = field("timeout", virtualThread).sometimes()
	ContinuationScope   = field("scope", continuation).only(21, 25)
	ContinuationTail    = field("tail", continuation).only(21, 25)
	ChunkSlotsUsed      = field("sp", chunk).only(21, 25) // 0 tells the library that it is empty
	ChunkLocks          = field("size", chunk).only(21, 25)
	ChunkWordsUsed      = added("wordsUsed", "I", chunk).sometimes()
	ChunkExtent         = added("extent", "I", chunk).sometimes()
	ChunkReach          = added("reach", "I", chunk).sometimes()
	ChunkSite           = added("site", "I", chunk).sometimes()
	ChunkWaiter         = added("waiter", "I", chunk).sometimes()
	ChunkReferences     = added("references", anObject, chunk).sometimes()
	ChunkWords          = added("words", anObject, chunk).sometimes()
	SnapshotName        = field("name", snapshot).only(25)
	SnapshotStatus      = field("threadStatus", snapshot).only(25)
	SnapshotCarrier     = field("carrierThread", snapshot).only(25)
	SnapshotTrace       = field("stackTrace", snapshot).only(25)
	SnapshotLocks       = field("locks", snapshot).only(25)
	SnapshotBlockerKind = field("blockerTypeOrdinal", snapshot).only(25)
	SnapshotBlocker     = field("blockerObject", snapshot).only(25)
	SnapshotLockDepth   = field("depth", snapshotLock).only(25)
	SnapshotLockObject  = field("obj", snapshotLock).only(25)
)

// Exceptions and stack frames.
var (
	ThrowableMessage     = field("detailMessage", throwable)
	ThrowableCause       = field("cause", throwable)
	ThrowableBacktrace   = field("backtrace", throwable)
	ThrowableDepth       = field("depth", throwable)
	ElementClass         = field("declaringClassObject", element)
	ElementClassName     = field("declaringClass", element)
	ElementMethod        = field("methodName", element)
	ElementFile          = field("fileName", element)
	ElementLine          = field("lineNumber", element)
	ElementLoader        = field("classLoaderName", element)
	ElementModule        = field("moduleName", element)
	ElementModuleVersion = field("moduleVersion", element)
	FrameBCI             = field("bci", stackFrame)
	FrameMonitors        = field("monitors", liveFrame)
	FrameLocals          = field("locals", liveFrame)
	FrameOperands        = field("operands", liveFrame)
	FrameMember          = field("memberName", stackFrame).only(17, 21)
	FrameName            = field("name", stackFrame).only(25)
	FrameType            = field("type", stackFrame).only(25)
	FrameFlags           = field("flags", classFrame).only(25)
	FrameSubject         = field("classOrMemberName", classFrame).only(25)
)

// References.
var (
	Referent            = field("referent", reference)
	ReferenceDiscovered = field("discovered", reference)
	ReferenceNext       = field("next", reference)
	SoftClock           = field("clock", softReference)
	SoftTimestamp       = field("timestamp", softReference)
	ThreadLocals        = field("threadLocals", thread).forTools()
	ThreadLocalTable    = field("table", "java/lang/ThreadLocal$ThreadLocalMap").forTools()
	QueueHead           = field("head", "java/lang/ref/ReferenceQueue").forTools()
	FinalizerQueue      = field("queue", "java/lang/ref/Finalizer").forTools()
	WeakEntryValue      = field("value", "java/util/WeakHashMap$Entry", "java/lang/ThreadLocal$ThreadLocalMap$Entry").forTools()
)

// Reflection.
var (
	ReflectedClass                 = field("clazz", reflectedField, method, constructor, component)
	ReflectedSignature             = field("signature", reflectedField, method, constructor, component)
	ReflectedAnnotations           = field("annotations", reflectedField, method, constructor, component)
	ReflectedSlot                  = field("slot", reflectedField, method, constructor)
	ReflectedModifiers             = field("modifiers", reflectedField, method, constructor, parameter)
	ReflectedName                  = field("name", reflectedField, method, component, parameter)
	ReflectedType                  = field("type", reflectedField, component)
	FieldTrustedFinal              = field("trustedFinal", reflectedField)
	ExecutableParameters           = field("parameterTypes", method, constructor)
	ExecutableExceptions           = field("exceptionTypes", method, constructor)
	ExecutableParameterAnnotations = field("parameterAnnotations", method, constructor)
	MethodResult                   = field("returnType", method)
	MethodDefault                  = field("annotationDefault", method)
	ComponentAccessor              = field("accessor", component)
	ComponentTypeAnnotations       = field("typeAnnotations", component)
	ParameterExecutable            = field("executable", parameter)
	ParameterIndex                 = field("index", parameter)
	PoolClass                      = field("constantPoolOop", "jdk/internal/reflect/ConstantPool")
)

// Method handles.
var (
	MemberClass           = field("clazz", member)
	MemberName            = field("name", member)
	MemberType            = field("type", member)
	MemberFlags           = field("flags", member)
	MemberMethod          = field("method", member)
	ResolvedLibraryHolder = field("vmholder", resolvedMethod).only(25)
	MethodTypeParameters  = field("ptypes", methodType)
	MethodTypeResult      = field("rtype", methodType)
	HandleForm            = field("form", "java/lang/invoke/MethodHandle")
	FormEntry             = field("vmentry", "java/lang/invoke/LambdaForm")
	CallSiteTarget        = field("target", "java/lang/invoke/CallSite")
	LambdaCounter         = field("counter", "java/lang/invoke/InnerClassLambdaMetafactory").only(17)
)

// Foreign functions.
var (
	RawLibraryHandle = field("handle", "jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl").only(21, 25)
	DowncallStub     = field("downcallStubAddress", "jdk/internal/foreign/abi/NativeEntryPoint").only(21, 25)
	UpcallArguments  = field("argRegs", upcall).only(21, 25)
	UpcallResults    = field("retRegs", upcall).only(21, 25)
	StorageType      = field("type", storage).only(21, 25)
	StorageSize      = field("segmentMaskOrSize", storage).only(21, 25)
	StorageIndex     = field("indexOrOffset", storage).only(21, 25)
)

// The launcher, the machine and the beans.
var (
	SystemIn                  = field("in", system)
	SystemOut                 = field("out", system)
	SystemErr                 = field("err", system)
	SystemProperties          = field("props", system)
	RawPropertyCount          = field("FIXED_LENGTH", "jdk/internal/util/SystemProps$Raw")
	MainType                  = field("mainType", launcher).only(21)
	MainIsStatic              = field("isStaticMain", launcher).only(25)
	MainLacksArguments        = field("noArgMain", launcher).only(25)
	AddressSize               = field("ADDRESS_SIZE0", constants)
	PageSize                  = field("PAGE_SIZE", constants)
	UnalignedAccess           = field("UNALIGNED_ACCESS", constants)
	SupportsContention        = field("threadContentionMonitoringSupport", management)
	SupportsMonitorUsage      = field("objectMonitorUsageSupport", management)
	SupportsSynchronizerUsage = field("synchronizerUsageSupport", management)
	SupportsAllocatedMemory   = field("threadAllocatedMemorySupport", management)
	SupportsOwnCPUTime        = field("currentThreadCpuTimeSupport", management)
	SupportsCPUTime           = field("otherThreadCpuTimeSupport", management)
	SupportsNotifications     = field("gcNotificationSupport", management)
	SupportsCompileTime       = field("compTimeMonitoringSupport", management)
	BeanName                  = field("name", "sun/management/MemoryPoolImpl", "sun/management/MemoryManagerImpl")
	OriginDefault             = field("DEFAULT", origin)
	OriginCreation            = field("VM_CREATION", origin)
	OriginEnvironment         = field("ENVIRON_VAR", origin)
	OriginFile                = field("CONFIG_FILE", origin)
	OriginErgonomic           = field("ERGONOMIC", origin)
	OriginManagement          = field("MANAGEMENT", origin)
	OriginAttach              = field("ATTACH_ON_DEMAND", origin)
)

// Files and processes.
var (
	FilePath           = field("path", "java/io/File")
	DescriptorNumber   = field("fd", descriptor)
	DescriptorAppends  = field("append", descriptor)
	FileDescriptor     = field("fd", "java/io/FileInputStream", "java/io/FileOutputStream", "java/io/RandomAccessFile", "sun/nio/ch/FileChannelImpl")
	ProcessUser        = field("user", process)
	ProcessCommand     = field("command", process)
	ProcessCommandLine = field("commandLine", process)
	ProcessArguments   = field("arguments", process)
	ProcessCPU         = field("totalTime", process)
	ProcessStart       = field("startTime", process)
)

// Networks.
var (
	AddressHolder         = field("holder", inetAddress)
	PreferIPv6            = field("preferIPv6Address", inetAddress).only(17)
	AddressIPv4           = field("address", "java/net/InetAddress$InetAddressHolder")
	Address6Holder        = field("holder6", "java/net/Inet6Address")
	AddressIPv6           = field("ipaddress", holder6)
	AddressScope          = field("scope_id", holder6)
	AddressScopeInterface = field("scope_ifname", holder6)
	InterfaceName         = field("name", netInterface)
	InterfaceDisplayName  = field("displayName", netInterface)
	InterfaceIndex        = field("index", netInterface)
	InterfaceVirtual      = field("virtual", netInterface)
	InterfaceBindings     = field("bindings", netInterface)
	InterfaceAddresses    = field("addrs", netInterface)
	InterfaceParent       = field("parent", netInterface)
	InterfaceChildren     = field("childs", netInterface)
	BindingAddress        = field("address", binding)
	BindingMaskLength     = field("maskLength", binding)
	BindingBroadcast      = field("broadcast", binding)
)
