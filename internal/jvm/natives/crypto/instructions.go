//go:build amd64 || arm64

package crypto

// encryptBlocks takes whole blocks. If chain is not nil, each is first added to the block
// there, which its result replaces.
//
//go:noescape
func encryptBlocks(keys []int32, out, in []byte, chain *byte)

// decryptBlocks takes whole blocks, and the keys for encryption.
//
//go:noescape
func decryptBlocks(keys []int32, out, in []byte)

// polyval adds each block, read high byte first, to sum and multiplies that by key. There is at least one.
//
//go:noescape
func polyval(sum, key *[2]uint64, blocks []byte)
