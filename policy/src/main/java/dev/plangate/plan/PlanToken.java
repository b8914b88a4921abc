package dev.plangate.plan;

import com.nimbusds.jose.JOSEObject;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.util.Base64URL;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.key.SigningKey;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.text.ParseException;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * A plan's compact JWS, taken apart but not yet trusted. Only {@code typ}, {@code alg}, {@code kid} and {@code crit}
 * are read from its header, so a key that a token carries or points to is never used.
 */
final class PlanToken {
    static final int LONGEST = 1 << 20;

    private static final String TYPE = "plan+jwt";
    /** RFC 7515 lets {@code typ} be a whole media type, in any letter case. */
    private static final Set<String> TYPE_SPELLINGS = Set.of(TYPE, "application/" + TYPE);

    private static final Base64.Encoder BASE64URL = Base64.getUrlEncoder().withoutPadding();

    private final JWSAlgorithm algorithm;
    private final String keyId;
    private final Field claims;
    private final byte[] signingInput;
    private final byte[] signature;

    private PlanToken(JWSAlgorithm algorithm, String keyId, Field claims, byte[] signingInput, byte[] signature) {
        this.algorithm = algorithm;
        this.keyId = keyId;
        this.claims = claims;
        this.signingInput = signingInput;
        this.signature = signature;
    }

    static String write(JsonNode claims, SigningKey key) {
        JsonNode header = Json.object()
                .put("typ", TYPE)
                .put("alg", JWSAlgorithm.EdDSA.getName())
                .put("kid", key.verifyingKey().id());
        String signed =
                BASE64URL.encodeToString(Json.bytes(header)) + '.' + BASE64URL.encodeToString(Json.bytes(claims));
        return signed + '.' + BASE64URL.encodeToString(key.sign(signed.getBytes(StandardCharsets.US_ASCII)));
    }

    static PlanToken parse(String token) throws InvalidTokenException {
        if (token.length() > LONGEST) {
            throw new InvalidTokenException("it has " + token.length() + " characters, and the limit is " + LONGEST);
        }
        Base64URL[] parts = split(token);
        JsonNode header = object(parts[0], "header");
        JWSAlgorithm named = JWSAlgorithm.parse(headerText(header, "alg"));
        // RFC 9864's name for EdDSA on the one curve that is accepted.
        JWSAlgorithm algorithm = named.equals(JWSAlgorithm.Ed25519) ? JWSAlgorithm.EdDSA : named;
        if (!algorithm.equals(JWSAlgorithm.EdDSA) && !algorithm.equals(JWSAlgorithm.ES256)) {
            throw new InvalidTokenException(
                    "its alg is " + SafeText.quote(algorithm.getName()) + ", and only EdDSA and ES256 are accepted");
        }
        String type = headerText(header, "typ");
        if (!TYPE_SPELLINGS.contains(type.toLowerCase(Locale.ROOT))) {
            throw new InvalidTokenException("its typ is " + SafeText.quote(type) + ", not " + TYPE);
        }
        if (header.has("crit")) {
            throw new InvalidTokenException("its header has crit, and no JWS extension is supported");
        }
        return new PlanToken(
                algorithm,
                headerText(header, "kid"),
                Field.root(object(parts[1], "claims set")),
                (parts[0] + "." + parts[1]).getBytes(StandardCharsets.US_ASCII),
                decode(parts[2], "signature"));
    }

    Field claims() {
        return claims;
    }

    void checkSignedBy(TrustedIssuer issuer) throws InvalidTokenException {
        IssuerKey key = issuer.key(keyId);
        if (key == null) {
            throw new InvalidTokenException("the issuer " + SafeText.quote(issuer.name()) + " has no key with the kid "
                    + SafeText.quote(keyId));
        }
        if (!key.algorithm().equals(algorithm)) {
            throw new InvalidTokenException("its alg is " + algorithm + ", but the key " + SafeText.quote(keyId)
                    + " is for " + key.algorithm());
        }
        if (!key.verifies(signingInput, signature)) {
            throw new InvalidTokenException("its signature does not match the key " + SafeText.quote(keyId));
        }
    }

    private static Base64URL[] split(String token) throws InvalidTokenException {
        Base64URL[] parts;
        try {
            parts = JOSEObject.split(token);
        } catch (ParseException e) {
            parts = new Base64URL[0];
        }
        if (parts.length != 3) {
            throw new InvalidTokenException("it is not a compact JWS of three parts");
        }
        return parts;
    }

    private static String headerText(JsonNode header, String name) throws InvalidTokenException {
        if (!header.path(name).isString()) {
            throw new InvalidTokenException("its header has no " + name);
        }
        return header.path(name).stringValue();
    }

    /** Not Nimbus's parser, which rounds numbers: a limit must be enforced as it was signed. */
    private static JsonNode object(Base64URL part, String name) throws InvalidTokenException {
        JsonNode json;
        try {
            ByteBuffer utf8 = ByteBuffer.wrap(decode(part, name));
            json = Json.parse(StandardCharsets.UTF_8.newDecoder().decode(utf8).toString());
        } catch (CharacterCodingException | JacksonException e) {
            throw new InvalidTokenException("its " + name + " is not well-formed JSON, or repeats a key");
        }
        if (!json.isObject()) {
            throw new InvalidTokenException("its " + name + " is not a JSON object");
        }
        return json;
    }

    /** Not Nimbus's decoder, which skips stray characters. */
    private static byte[] decode(Base64URL part, String name) throws InvalidTokenException {
        byte[] bytes;
        try {
            bytes = Base64.getUrlDecoder().decode(part.toString());
        } catch (IllegalArgumentException e) {
            bytes = new byte[0];
        }
        if (!BASE64URL.encodeToString(bytes).equals(part.toString())) {
            throw new InvalidTokenException("its " + name + " is not unpadded base64url");
        }
        return bytes;
    }
}
