package crypto

import "testing"

func TestWithoutWideVectors(t *testing.T) {
	defer func(aes, polyval bool) { wideAES, widePolyval = aes, polyval }(wideAES, widePolyval)
	wideAES, widePolyval = false, false
	t.Run("AES", TestAESAgreesWithGos)
	t.Run("GHASH", TestGHASHAgreesWithItsDefinition)
}
