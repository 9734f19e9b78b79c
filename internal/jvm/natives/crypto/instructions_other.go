//go:build !amd64 && !arm64

package crypto

func hasAES() bool     { return false }
func hasPolyval() bool { return false }

const unbound = "crypto: this processor has no such instructions"

func encryptBlocks([]int32, []byte, []byte, *byte)               { panic(unbound) }
func decryptBlocks([]int32, []byte, []byte)                      { panic(unbound) }
func polyval(_, _ *[2]uint64, _ []byte)                          { panic(unbound) }
func polyvalGroups(*[2]uint64, *[2 * groupBlocks]uint64, []byte) { panic(unbound) }
