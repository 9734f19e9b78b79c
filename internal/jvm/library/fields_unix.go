//go:build unix

package library

const (
	attributes = "sun/nio/fs/UnixFileAttributes"
	store      = "sun/nio/fs/UnixFileStoreAttributes"
	mount      = "sun/nio/fs/UnixMountEntry"
	fileKey    = "sun/nio/ch/FileKey"
	unixSystem = "com/sun/security/auth/module/UnixSystem"
)

// The fields of classes that only the JDKs for Unix have.
var (
	StatMode          = field("st_mode", attributes)
	StatLinks         = field("st_nlink", attributes)
	StatUser          = field("st_uid", attributes)
	StatGroup         = field("st_gid", attributes)
	StatInode         = field("st_ino", attributes)
	StatSize          = field("st_size", attributes)
	StatDevice        = field("st_dev", attributes)
	StatSpecialDevice = field("st_rdev", attributes)
	StatAccessed      = field("st_atime_sec", attributes)
	StatAccessedNanos = field("st_atime_nsec", attributes)
	StatModified      = field("st_mtime_sec", attributes)
	StatModifiedNanos = field("st_mtime_nsec", attributes)
	StatChanged       = field("st_ctime_sec", attributes)
	StatChangedNanos  = field("st_ctime_nsec", attributes)
	StatBorn          = field("st_birthtime_sec", attributes)
	StatBornNanos     = field("st_birthtime_nsec", attributes).sometimes()
	StatHasBirth      = field("birthtime_available", attributes).sometimes()
	StoreBlockSize    = field("f_frsize", store)
	StoreBlocks       = field("f_blocks", store)
	StoreFree         = field("f_bfree", store)
	StoreAvailable    = field("f_bavail", store)
	MountName         = field("name", mount)
	MountDirectory    = field("dir", mount)
	MountType         = field("fstype", mount)
	MountOptions      = field("opts", mount)
	FileKeyDevice     = field("st_dev", fileKey)
	FileKeyInode      = field("st_ino", fileKey)
	LoginName         = field("username", unixSystem)
	LoginUser         = field("uid", unixSystem)
	LoginGroup        = field("gid", unixSystem)
	LoginGroups       = field("groups", unixSystem)
)
