package dev.plangate.plan;

import com.nimbusds.jose.Algorithm;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.KeyOperation;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.OctetKeyPair;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.key.VerifyingKey;
import java.text.ParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a JWK Set. Keys of other kinds or uses are passed over, since an issuer's set often serves more than plans. */
final class Jwks {
    private static final Set<String> TYPES = Set.of("EC", "OKP");
    private static final Set<String> CURVES = Set.of("P-256", "Ed25519");

    private Jwks() {}

    /** The usable keys by {@code kid}. No message quotes the text, which may hold a private key by mistake. */
    static Map<String, IssuerKey> read(String text) {
        JsonNode list = keyList(text);
        Map<String, IssuerKey> keys = new HashMap<>();
        for (int i = 0; i < list.size(); i++) {
            String place = "keys[" + i + "]";
            JsonNode json = list.get(i);
            if (json.has("d") || json.has("k")) {
                throw new IllegalArgumentException(place + " is a private or secret key; list public keys only");
            }
            String type = json.path("kty").stringValue("EC");
            String curve = json.path("crv").stringValue("P-256");
            if (!TYPES.contains(type) || !CURVES.contains(curve)) {
                continue;
            }
            JWK jwk = parse(json, place);
            IssuerKey key = isForVerifying(jwk) ? supported(jwk, place) : null;
            if (key == null) {
                continue;
            }
            if (jwk.getKeyID() == null) {
                throw new IllegalArgumentException(place + " has no kid, by which a token names its key");
            }
            if (keys.putIfAbsent(jwk.getKeyID(), key) != null) {
                throw new IllegalArgumentException(place + " repeats the kid " + SafeText.quote(jwk.getKeyID()));
            }
        }
        if (keys.isEmpty()) {
            throw new IllegalArgumentException("holds no Ed25519 or P-256 key for verifying signatures");
        }
        return Map.copyOf(keys);
    }

    private static JsonNode keyList(String text) {
        JsonNode list;
        try {
            list = Json.parse(text.startsWith("\uFEFF") ? text.substring(1) : text)
                    .path("keys");
        } catch (JacksonException e) {
            String line =
                    e.getLocation() == null ? "" : " (line " + e.getLocation().getLineNr() + ")";
            throw new IllegalArgumentException("is not well-formed JSON" + line + "; expected a JWK Set", e);
        }
        if (!list.isArray()) {
            throw new IllegalArgumentException("is not a JWK Set; expected {\"keys\": [...]}");
        }
        return list;
    }

    private static JWK parse(JsonNode json, String place) {
        try {
            return JWK.parse(Json.text(json));
        } catch (ParseException | RuntimeException e) {
            throw new IllegalArgumentException(
                    place + " is not a valid JWK: " + SafeText.excerpt(String.valueOf(e.getMessage())), e);
        }
    }

    private static boolean isForVerifying(JWK jwk) {
        return (jwk.getKeyUse() == null || jwk.getKeyUse().equals(KeyUse.SIGNATURE))
                && (jwk.getKeyOperations() == null || jwk.getKeyOperations().contains(KeyOperation.VERIFY));
    }

    private static @Nullable IssuerKey supported(JWK jwk, String place) {
        Algorithm declared = jwk.getAlgorithm();
        if (jwk instanceof ECKey ec
                && ec.getCurve().equals(Curve.P_256)
                && (declared == null || declared.equals(JWSAlgorithm.ES256))) {
            return IssuerKey.P256.at(ec.getX().decodeToBigInteger(), ec.getY().decodeToBigInteger());
        }
        if (jwk instanceof OctetKeyPair okp
                && okp.getCurve().equals(Curve.Ed25519)
                && (declared == null || declared.equals(JWSAlgorithm.EdDSA) || declared.equals(JWSAlgorithm.Ed25519))) {
            byte[] point = okp.getDecodedX();
            if (point.length != Ed25519.PUBLIC_KEY_SIZE || !Ed25519.validatePublicKeyFull(point, 0)) {
                throw new IllegalArgumentException(place + " has an x that is not an Ed25519 public key");
            }
            return new IssuerKey.Edwards(new VerifyingKey(point));
        }
        return null;
    }
}
