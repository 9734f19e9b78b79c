package library

const (
	deflaterStream = "java/util/zip/Deflater$DeflaterZStreamRef"
	inflaterStream = "java/util/zip/Inflater$InflaterZStreamRef"
	builder        = "java/lang/AbstractStringBuilder"
	byteOutput     = "java/io/ByteArrayOutputStream"
)

var hashTables = []string{
	"java/util/HashMap", "java/util/Hashtable", "java/util/IdentityHashMap", "java/util/WeakHashMap", "java/util/concurrent/ConcurrentHashMap",
}

// What frees memory outside the heap, and the arrays of collections and builders.
var (
	StreamAddress   = field("address", deflaterStream, inflaterStream).forTools() // 0 once it has been ended
	StreamCleanable = field("cleanable", deflaterStream, inflaterStream).forTools()
	CleanerAction   = field("thunk", "jdk/internal/ref/Cleaner").forTools()
	ReleasedBytes   = field("size", "java/nio/DirectByteBuffer$Deallocator", "sun/nio/ch/FileChannelImpl$Unmapper").forTools()
	ListElements    = field("elementData", "java/util/ArrayList", "java/util/Vector").forTools()
	DequeElements   = field("elements", "java/util/ArrayDeque").forTools()
	QueueElements   = field("queue", "java/util/PriorityQueue").forTools()
	MapTable        = field("table", hashTables...).forTools()
	BuilderValue    = field("value", builder)
	BuilderCoder    = field("coder", builder)
	OutputBuffer    = field("buf", byteOutput).forTools()
	WrittenCount    = field("count", builder, byteOutput)
)
