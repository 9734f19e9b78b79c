//go:build wine

package dll

import _ "unsafe" // for the name

// Wine 8 lacks the call with which os.RemoveAll deletes, so a test could not clean up. The
// tests that run there have this tag, and make Go take the way that it has for older file systems.
//
//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
