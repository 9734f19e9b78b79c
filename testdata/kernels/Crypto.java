import java.security.*;
import java.security.spec.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Checksums, digests, ciphers and signatures, over long inputs and short ones. */
public class Crypto {
    static final byte[] BYTES = new byte[1 << 16], OUT = new byte[BYTES.length + 32];
    static { new Random(2).nextBytes(BYTES); }
    static final SecretKey KEY = new SecretKeySpec(BYTES, 0, 32, "AES");

    public static long adler32() { Checksum sum = new Adler32(); for (int i = 0; i < BYTES.length; i += 4096) sum.update(BYTES, i, 4096); return sum.getValue(); }
    public static long longCrc32() { Checksum sum = new CRC32(); sum.update(BYTES); return sum.getValue(); }
    public static long crc32ByByte() { Checksum sum = new CRC32(); for (int i = 0; i < 4096; i++) sum.update(BYTES[i]); return sum.getValue(); }

    static long digests(String algorithm, int length) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        long sum = 0;
        for (int i = 0; i < BYTES.length; i += length) { digest.update(BYTES, i, length); sum += digest.digest()[0]; }
        return sum;
    }
    public static long md5() throws Exception { return digests("MD5", 4096); }
    public static long sha1() throws Exception { return digests("SHA-1", 4096); }
    public static long shortSha256() throws Exception { return digests("SHA-256", 32); }
    public static long sha512() throws Exception { return digests("SHA-512", 4096); }
    public static long sha3() throws Exception { return digests("SHA3-256", 4096); }
    public static long pbkdf2() throws Exception {
        return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(new PBEKeySpec("secret".toCharArray(), new byte[8], 1000, 256)).getEncoded()[0];
    }

    static long crypt(String transformation, int mode, AlgorithmParameterSpec parameters) throws Exception {
        Cipher cipher = Cipher.getInstance(transformation);
        cipher.init(mode, transformation.startsWith("AES") ? KEY : new SecretKeySpec(BYTES, 0, 32, "ChaCha20"), parameters);
        for (int i = 0; i < BYTES.length; i += 4096) cipher.update(BYTES, i, 4096, OUT, i);
        return OUT[9999];
    }
    public static long aesEcb() throws Exception { return crypt("AES/ECB/NoPadding", Cipher.ENCRYPT_MODE, null); }
    public static long aesCtr() throws Exception { return crypt("AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, new IvParameterSpec(BYTES, 0, 16)); }
    public static long aesCfb() throws Exception { return crypt("AES/CFB/NoPadding", Cipher.ENCRYPT_MODE, new IvParameterSpec(BYTES, 0, 16)); }
    public static long aesCbcEncrypt() throws Exception { return crypt("AES/CBC/NoPadding", Cipher.ENCRYPT_MODE, new IvParameterSpec(BYTES, 0, 16)); }
    public static long aesCbcDecrypt() throws Exception { return crypt("AES/CBC/NoPadding", Cipher.DECRYPT_MODE, new IvParameterSpec(BYTES, 0, 16)); }
    public static long chaCha20() throws Exception { return crypt("ChaCha20-Poly1305", Cipher.ENCRYPT_MODE, new IvParameterSpec(BYTES, 0, 12)); }
    public static long shortAesGcm() throws Exception {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        long sum = 0;
        for (int i = 0; i < 200; i++) { cipher.init(Cipher.ENCRYPT_MODE, KEY, new GCMParameterSpec(128, BYTES, i, 12)); sum += cipher.doFinal(BYTES, i, 100)[110]; }
        return sum;
    }

    static KeyPair keys;
    static long sign(String keyAlgorithm, int bits, String algorithm) throws Exception {
        if (keys == null) { KeyPairGenerator generator = KeyPairGenerator.getInstance(keyAlgorithm); generator.initialize(bits); keys = generator.generateKeyPair(); }
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(keys.getPrivate());
        signature.update(BYTES, 0, 100);
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        signature.update(BYTES, 0, 100);
        return signature.verify(signed) ? 1 : 0;
    }
    public static long rsa() throws Exception { return sign("RSA", 2048, "SHA256withRSA"); }
    public static long ecdsa() throws Exception { return sign("EC", 256, "SHA256withECDSA"); }

    public static long deflate() throws Exception {
        byte[] text = Arrays.toString(BYTES).substring(0, 50_000).getBytes();
        Deflater deflater = new Deflater();
        deflater.setInput(text);
        deflater.finish();
        int length = deflater.deflate(OUT);
        deflater.end();
        Inflater inflater = new Inflater();
        inflater.setInput(OUT, 0, length);
        length += inflater.inflate(text);
        inflater.end();
        return length;
    }
}
