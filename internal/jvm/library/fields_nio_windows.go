package library

const (
	dispatcher  = "sun/nio/fs/WindowsNativeDispatcher$"
	firstFile   = dispatcher + "FirstFile"
	firstStream = dispatcher + "FirstStream"
	volume      = dispatcher + "VolumeInformation"
	diskSpace   = dispatcher + "DiskFreeSpace"
	account     = dispatcher + "Account"
	watchStatus = dispatcher + "CompletionStatus"
	groupStatus = "sun/nio/ch/Iocp$CompletionStatus"
	fileKey     = "sun/nio/ch/FileKey"
	resolver    = "sun/net/dns/ResolverConfigurationImpl"
)

// The fields through which the natives of files and networks answer on Windows.
var (
	FoundHandle          = field("handle", firstFile, firstStream)
	FoundName            = field("name", firstFile, firstStream)
	FoundAttributes      = field("attributes", firstFile)
	VolumeFileSystem     = field("fileSystemName", volume)
	VolumeName           = field("volumeName", volume)
	VolumeSerial         = field("volumeSerialNumber", volume)
	VolumeFlags          = field("flags", volume)
	DiskAvailable        = field("freeBytesAvailable", diskSpace)
	DiskSize             = field("totalNumberOfBytes", diskSpace)
	DiskFree             = field("totalNumberOfFreeBytes", diskSpace)
	DiskSectorSize       = field("bytesPerSector", diskSpace)
	AclEntries           = field("aceCount", dispatcher+"AclInformation")
	AccountDomain        = field("domain", account)
	AccountName          = field("name", account)
	AccountUse           = field("use", account)
	CompletionError      = field("error", watchStatus, groupStatus)
	CompletionBytes      = field("bytesTransferred", watchStatus, groupStatus)
	CompletionKey        = field("completionKey", watchStatus, groupStatus)
	CompletionOverlapped = field("overlapped", groupStatus)
	FileKeyVolume        = field("dwVolumeSerialNumber", fileKey)
	FileKeyIndexHigh     = field("nFileIndexHigh", fileKey)
	FileKeyIndexLow      = field("nFileIndexLow", fileKey)
	ResolverDomains      = field("os_searchlist", resolver)
	ResolverServers      = field("os_nameservers", resolver)
)
