package dev.plangate.key;

import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** The gateway's Ed25519 key. Bouncy Castle does the arithmetic, since the JDK's is over ten times slower. */
public final class SigningKey {
    private final byte[] seed;
    private final VerifyingKey verifyingKey;

    SigningKey(byte[] seed) {
        this.seed = seed.clone();
        byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
        Ed25519.generatePublicKey(seed, 0, publicKey, 0);
        this.verifyingKey = new VerifyingKey(publicKey);
    }

    public static SigningKey generate() {
        byte[] seed = new byte[Ed25519.SECRET_KEY_SIZE];
        Ed25519.generatePrivateKey(new SecureRandom(), seed);
        return new SigningKey(seed);
    }

    /** Reads PKCS#8 PEM. Throws {@link IllegalArgumentException} with a cause fit to show to a person. */
    public static SigningKey fromPem(String pem) {
        return new SigningKey(Pkcs8.readSeed(pem));
    }

    public String toPem() {
        return Pkcs8.write(seed);
    }

    public VerifyingKey verifyingKey() {
        return verifyingKey;
    }

    public byte[] sign(byte[] message) {
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        Ed25519.sign(seed, 0, message, 0, message.length, signature, 0);
        return signature;
    }

    /** A 256-bit key for one purpose. Stored data depends on each purpose's name, so none may change. */
    public byte[] derive(String purpose) {
        HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
        hkdf.init(new HKDFParameters(seed, null, ("plangate/" + purpose).getBytes(StandardCharsets.UTF_8)));
        byte[] key = new byte[32];
        hkdf.generateBytes(key, 0, key.length);
        return key;
    }
}
