package dev.plangate.inbound;

import dev.plangate.document.Json;
import dev.plangate.key.KeyRing;
import dev.plangate.key.KeySet;
import org.jspecify.annotations.Nullable;

/** The gateway's JWK Set. Anyone may ask for it, so it is written once for each set of keys. Safe for any thread. */
final class PublishedKeys {
    static final String PATH = "/.well-known/jwks.json";

    @SuppressWarnings("ArrayRecordComponent") // Handed over without a copy, and never compared.
    private record Written(KeySet keys, byte[] json) {}

    private final KeyRing ring;
    private volatile @Nullable Written last;

    PublishedKeys(KeyRing ring) {
        this.ring = ring;
    }

    @SuppressWarnings("ReferenceEquality") // Each rotation makes a new one.
    byte[] json() {
        KeySet keys = ring.keys();
        Written known = last;
        if (known == null || known.keys != keys) {
            known = new Written(keys, Json.bytes(keys.toJwks()));
            last = known;
        }
        return known.json;
    }
}
