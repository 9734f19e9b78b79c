//go:build !amd64

package checksum

const canFold, canSum = false, false

func fold(*folding, uint32, []byte) uint32 { panic("checksum: no vectors") }
func sums([]byte) (plain, weighted uint32) { panic("checksum: no vectors") }
