package crypto

import "golang.org/x/sys/cpu"

func hasAES() bool     { return cpu.ARM64.HasAES }
func hasPolyval() bool { return cpu.ARM64.HasPMULL }

func polyvalGroups(sum *[2]uint64, powers *[2 * groupBlocks]uint64, blocks []byte) {
	polyval(sum, (*[2]uint64)(powers[len(powers)-2:]), blocks)
}
