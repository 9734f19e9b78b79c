package mem

import "golang.org/x/sys/unix"

// Physical returns the machine's memory.
func Physical() uint64 {
	size, _ := unix.SysctlUint64("hw.memsize") // every version has it
	return size
}
