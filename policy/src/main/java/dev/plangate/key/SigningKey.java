package dev.plangate.key;

import java.security.SecureRandom;
import java.util.List;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** The gateway's Ed25519 key. Bouncy Castle does the arithmetic, since the JDK's is over ten times slower. */
public final class SigningKey implements KeyRing {
    /** The purpose whose key is the sealing key itself. Every other seal's key derives from that. */
    static final String FIRST_SEAL = "held-arguments";

    private final byte[] seed;
    private final VerifyingKey verifyingKey;
    private final KeySet alone;

    SigningKey(byte[] seed) {
        this.seed = seed.clone();
        byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
        Ed25519.generatePublicKey(seed, 0, publicKey, 0);
        this.verifyingKey = new VerifyingKey(publicKey);
        this.alone = new KeySet(this, null, List.of(), DigestKeys.derivedFrom(this));
    }

    public static SigningKey generate() {
        byte[] seed = new byte[Ed25519.SECRET_KEY_SIZE];
        Ed25519.generatePrivateKey(new SecureRandom(), seed);
        return new SigningKey(seed);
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

    @Override
    public KeySet keys() {
        return alone;
    }

    byte[] sealingKey() {
        return derive(FIRST_SEAL);
    }

    /** Not public, since what is derived here is gone after a rotation: use a {@link Seal} or the {@link DigestKeys}. */
    byte[] derive(String purpose) {
        return Hkdf.derive(seed, purpose);
    }
}
