package dev.plangate.it;

import static dev.plangate.it.Literals.json;
import static dev.plangate.it.Literals.object;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.plangate.document.Json;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An outside signer of plans. It uses the JDK's cryptography, and so shares no code with the gateway's verifier. */
public record Issuer(String name, String algorithm, KeyPair keys) {
    private static final int COORDINATE_BYTES = 32;

    /** The algorithm is {@code EdDSA} or {@code ES256}. */
    public static Issuer create(String name, String algorithm) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm.equals("EdDSA") ? "Ed25519" : "EC");
            if (algorithm.equals("ES256")) {
                generator.initialize(new ECGenParameterSpec("secp256r1"));
            }
            return new Issuer(name, algorithm, generator.generateKeyPair());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String encode(JsonNode part) {
        return encode(Json.bytes(part));
    }

    /** Writes its public key into the folder, and gives an entry of {@code plans.issuers} for the group dev. */
    public String trust(Path folder) {
        String key = algorithm.equals("EdDSA")
                ? "kty: 'OKP', crv: 'Ed25519', x: '%s'".formatted(coordinate(1))
                : "kty: 'EC', crv: 'P-256', x: '%s', y: '%s'".formatted(coordinate(2), coordinate(1));
        String set = json("{keys: [{kid: 'first', %s}]}".formatted(key)).toString();
        Path file = Disk.write(folder.resolve(name + ".jwks.json"), set);
        return "{issuer: %s, jwks: '%s', agents: ['group:dev']}".formatted(name, file);
    }

    /** A new plan that lasts an hour. The steps are a list's items in {@link Literals}' JSON. */
    public ObjectNode claims(String agent, String steps) {
        long now = Instant.now().getEpochSecond();
        return object("{aud: 'plangate', approver: 'the board', goal: 'Test', steps: [%s]}".formatted(steps))
                .put("iss", name)
                .put("sub", agent)
                .put("jti", UUID.randomUUID().toString())
                .put("iat", now - 600)
                .put("exp", now + 3600);
    }

    public String sign(String agent, String steps) {
        return sign(claims(agent, steps));
    }

    public String sign(JsonNode claims) {
        String signed = encode(object("{typ: 'plan+jwt', kid: 'first'}").put("alg", algorithm)) + "." + encode(claims);
        try {
            Signature signature =
                    Signature.getInstance(algorithm.equals("EdDSA") ? "Ed25519" : "SHA256withECDSAinP1363Format");
            signature.initSign(keys.getPrivate());
            signature.update(signed.getBytes(US_ASCII));
            return signed + "." + encode(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** An encoded public key ends with its coordinates. */
    private String coordinate(int fromEnd) {
        byte[] encoded = keys.getPublic().getEncoded();
        int start = encoded.length - fromEnd * COORDINATE_BYTES;
        return encode(Arrays.copyOfRange(encoded, start, start + COORDINATE_BYTES));
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
