package dev.plangate.config;

import dev.plangate.document.Sha256;

/**
 * All that is kept of an agent's or a person's key.
 *
 * @param sha256 of the key's text, in lower-case hex
 * @param isShort the key was given in clear, and is short enough to guess
 */
public record KeyDigest(String sha256, boolean isShort) {
    public static final int ADVISED_LENGTH = 16;

    public static KeyDigest of(String key) {
        return new KeyDigest(Sha256.hex(key), key.length() < ADVISED_LENGTH);
    }

    /** A weak key can be found from its digest. */
    @Override
    public String toString() {
        return "KeyDigest[hidden]";
    }
}
