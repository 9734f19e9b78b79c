import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Digests, ciphers and powers on random data, fed in random pieces. */
public class CipherBlocks {
    static final Random random = new Random(1);
    static byte[] bytes(int n) { byte[] b = new byte[n]; random.nextBytes(b); return b; }
    static int piece() { return random.nextInt(1 << random.nextInt(11)); }

    static long digest(String name) throws Exception {
        long sum = 0;
        MessageDigest digest = MessageDigest.getInstance(name);
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < 4; i++) { int from = random.nextInt(9), n = piece(); digest.update(bytes(from + n), from, n); }
            sum = sum * 31 + Arrays.hashCode(((MessageDigest) digest.clone()).digest());
            if (round % 3 == 0) digest.reset();
        }
        return sum;
    }

    /** Runs the cipher with its output apart, in place or shifted over its input, as far as the JDK can do that. */
    static byte[] run(Cipher cipher, byte[] in) throws Exception {
        var all = new java.io.ByteArrayOutputStream();
        for (int at = 0, n; at < in.length; at += n) {
            n = Math.min(piece(), in.length - at);
            byte[] from = new byte[n + 3000], to = random.nextInt(3) == 0 || cipher.getAlgorithm().contains("GCM") ? new byte[n + 3000] : from;
            System.arraycopy(in, at, from, 20, n);
            int offset = random.nextBoolean() || cipher.getAlgorithm().contains("PKCS5") ? 20 : random.nextInt(20);
            all.write(to, offset, cipher.update(from, 20, n, to, offset));
        }
        all.write(cipher.doFinal());
        return all.toByteArray();
    }

    static long cipher(String name) throws Exception {
        long sum = 0;
        String algorithm = name.substring(0, name.indexOf('/'));
        boolean aes = algorithm.equals("AES");
        Cipher cipher = Cipher.getInstance(name);
        for (int round = 0; round < 18; round++) {
            var key = new SecretKeySpec(bytes(aes ? 16 + round % 3 * 8 : 24), algorithm);
            byte[] vector = bytes(aes ? 16 : 8), plain = bytes(random.nextInt(2500)), extra = bytes(piece());
            if (round % 2 == 0) Arrays.fill(vector, round % 4 * 2, vector.length, (byte) -1); // the counter carries
            byte[] text = plain;
            for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
                boolean gcm = name.contains("GCM");
                cipher.init(mode, key, gcm ? new GCMParameterSpec(128, vector, 0, 12 + round % 5) : name.contains("ECB") ? null : new IvParameterSpec(vector));
                if (gcm) cipher.updateAAD(extra);
                sum = sum * 31 + Arrays.hashCode(text = run(cipher, text));
            }
            if (!Arrays.equals(text, plain)) throw new AssertionError(name + " lost the text in round " + round);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (String name : "MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA-512/256 SHA3-256 MD2".split(" ")) System.out.println(name + " " + digest(name));
        for (String name : "AES/CTR/NoPadding AES/CBC/PKCS5Padding AES/GCM/NoPadding DESede/CTR/NoPadding DESede/CBC/PKCS5Padding".split(" ")) {
            System.out.println(name + " " + cipher(name));
        }
        CRC32C checksum = new CRC32C();
        for (int i = 0; i < 50; i++) {
            int n = piece();
            checksum.update(bytes(n + 3), 3, n);
            checksum.update(i);
            checksum.update(ByteBuffer.allocateDirect(n + 5).put(bytes(n + 5)).position(5));
        }
        System.out.println("CRC32C " + checksum.getValue());
        long powers = 0;
        for (int i = 0; i < 200; i++) {
            BigInteger modulus = new BigInteger(i == 0 ? 9000 : 1 + piece(), random).add(BigInteger.ONE), base = new BigInteger(piece(), random);
            if (i % 9 == 0) base = base.multiply(modulus); // the result is zero
            BigInteger power = (i % 2 == 0 ? base : base.negate()).modPow(new BigInteger(1 + random.nextInt(70), random), modulus);
            powers = powers * 31 + power.hashCode() + power.signum() + power.bitLength();
        }
        System.out.println("modPow " + powers);
        for (String name : "SHA3-224 SHA3-384 SHA3-512".split(" ")) System.out.println(name + " " + digest(name));
        for (String name : "AES/ECB/PKCS5Padding DESede/ECB/PKCS5Padding AES/CFB/PKCS5Padding AES/OFB/PKCS5Padding".split(" ")) System.out.println(name + " " + cipher(name));
        long products = 0;
        for (int i = 0; i < 3000; i++) {
            BigInteger x = new BigInteger(4 * piece(), random), y = i % 5 == 0 ? x : BigInteger.ONE.shiftLeft(4 * piece()).subtract(BigInteger.valueOf(i));
            products = products * 31 + x.multiply(y).hashCode();
        }
        System.out.println("products " + products);
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            for (int i = 0; i < 100_000; i++) sum.update(i * 77);
            for (int i = 0; i < 50; i++) { int n = 9 * piece(); sum.update(bytes(n + 3), 3, n); sum.update(ByteBuffer.allocateDirect(n + 5).put(bytes(n + 5)).position(5)); }
            System.out.println(sum.getClass().getSimpleName() + " " + sum.getValue());
        }
        long sealed = 0;
        for (int i = 0; i < 40; i++) {
            Cipher chaCha = Cipher.getInstance("ChaCha20-Poly1305");
            chaCha.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(32), "ChaCha20"), new IvParameterSpec(bytes(12)));
            chaCha.updateAAD(bytes(piece()));
            sealed = (sealed * 31 + Arrays.hashCode(chaCha.update(bytes(1 + 3 * piece())))) * 31 + Arrays.hashCode(chaCha.doFinal(bytes(3 * piece())));
        }
        System.out.println("ChaCha20-Poly1305 " + sealed);
        // The intrinsics decline this cipher, often enough for their bytecode to be compiled.
        Cipher other = Cipher.getInstance("DES/CTR/NoPadding");
        other.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(8), "DES"), new IvParameterSpec(bytes(8)));
        byte[] text = bytes(11);
        for (int i = 0; i < 5000; i++) text = other.update(text);
        System.out.println("declined " + Arrays.toString(text));
    }
}
