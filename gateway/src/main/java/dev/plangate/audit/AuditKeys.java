package dev.plangate.audit;

import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.key.VerifyingKey;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/** Reads the public keys that a log may be signed with. A key is known by its thumbprint, whatever its {@code kid}. */
public final class AuditKeys {
    private AuditKeys() {}

    /** The Ed25519 keys of a JWK Set; others are passed over. */
    public static List<VerifyingKey> read(Path jwks) {
        return Document.load(jwks).read(root -> {
            List<VerifyingKey> keys = root.get("keys").items().stream()
                    .filter(jwk -> jwk.get("crv").or("", Field::text).equals("Ed25519"))
                    .map(jwk -> key(jwk.get("x")))
                    .toList();
            if (keys.isEmpty()) {
                throw root.error("holds no Ed25519 key; expected the gateway's /.well-known/jwks.json");
            }
            return keys;
        });
    }

    private static VerifyingKey key(Field x) {
        try {
            return new VerifyingKey(Base64.getUrlDecoder().decode(x.text()));
        } catch (IllegalArgumentException e) {
            throw x.error("expected 32 bytes in base64url");
        }
    }
}
