// Package platform is the seam between Tenure and the operating system. It has a
// package for each thing that systems do differently and Go's library does not hide:
//
//	mem        mapped memory, the machine's memory and processors, and the process's limits and time
//	code       pages of machine code
//	fault    faults of that code on mapped files
//	files      mapped, temporary and locked files, pipes, and the words of errors
//	socket     local sockets
//	process    this process and its children
//	signals    signals
//	alarm      punctual timers
//	clock      fine readings of time
//	installed  where JDKs are
//	dll        the functions of Windows
//	locale     the user's language
//	order      the processor's ordering of memory
//
// Rules:
//
//  1. Only these packages and a system's own natives, as in jvm/natives/linux,
//     import syscall or golang.org/x/sys/unix or windows, or read /proc or /sys.
//  2. They import nothing of Tenure's but each other.
//  3. A file's suffix names its systems. Nothing pretends to work: on macOS, what
//     only a running VM needs fails with [errors.ErrUnsupported].
package platform
