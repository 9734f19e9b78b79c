//go:build !amd64

package crypto

func compressOneSHA256(*[8]uint32, *[64]byte) (done bool) { return false }
