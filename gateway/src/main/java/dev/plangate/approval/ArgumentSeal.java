package dev.plangate.approval;

import dev.plangate.key.SigningKey;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts held arguments with AES-256-GCM. Each is bound to its approval, so none can be shown under another. */
final class ArgumentSeal {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final SecretKeySpec key;
    private final SecureRandom random = new SecureRandom();

    ArgumentSeal(SigningKey signingKey) {
        this.key = new SecretKeySpec(signingKey.derive("held-arguments"), "AES");
    }

    byte[] seal(String approvalId, byte[] arguments) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            Cipher cipher = cipher(Cipher.ENCRYPT_MODE, approvalId, nonce);
            byte[] sealed = Arrays.copyOf(nonce, NONCE_BYTES + cipher.getOutputSize(arguments.length));
            cipher.doFinal(arguments, 0, arguments.length, sealed, NONCE_BYTES);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM provides AES-GCM", e);
        }
    }

    /** Empty when the bytes were changed, or sealed under another key. */
    Optional<String> open(String approvalId, byte[] sealed) {
        if (sealed.length < NONCE_BYTES + TAG_BITS / 8) {
            return Optional.empty();
        }
        try {
            byte[] arguments = cipher(Cipher.DECRYPT_MODE, approvalId, sealed)
                    .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
            return Optional.of(new String(arguments, StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, String approvalId, byte[] nonceFirst) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonceFirst, 0, NONCE_BYTES));
        cipher.updateAAD(approvalId.getBytes(StandardCharsets.UTF_8));
        return cipher;
    }
}
