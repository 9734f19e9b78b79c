package library

// The fields that only the JDKs for Windows use.
var (
	DescriptorHandle = field("handle", descriptor)
)
