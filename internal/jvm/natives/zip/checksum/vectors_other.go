//go:build !amd64

package checksum

const canSum = false

func sums([]byte) (plain, weighted uint32) { panic("checksum: no vectors") }
