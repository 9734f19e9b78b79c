package library

const (
	provider = "sun/security/provider/"
	ciphers  = "com/sun/crypto/provider/"
)

// What the intrinsics of digests, ciphers and large numbers work on. Without a field, the bytecode runs.
var (
	DigestState      = field("state", provider+"MD5", provider+"SHA", provider+"SHA2", provider+"SHA5", provider+"SHA3").sometimes()
	DigestBlockSize  = field("blockSize", provider+"DigestBase").sometimes()
	CipherKeys       = field("sessionK", ciphers+"AESCrypt").sometimes()
	ModeCipher       = field("embeddedCipher", ciphers+"FeedbackCipher").sometimes()
	ModeChain        = field("r", ciphers+"CipherBlockChaining").sometimes()
	CounterNext      = field("counter", ciphers+"CounterMode").sometimes()
	CounterKeystream = field("encryptedCounter", ciphers+"CounterMode").sometimes()
	CounterUsed      = field("used", ciphers+"CounterMode").sometimes()
	BigMagnitude     = field("mag", "java/math/BigInteger")
)
