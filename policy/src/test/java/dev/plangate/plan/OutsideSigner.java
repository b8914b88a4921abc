package dev.plangate.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.util.Base64URL;
import dev.plangate.document.Json;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECGenParameterSpec;
import java.util.Arrays;
import tools.jackson.databind.node.ObjectNode;

/** Signs with the JDK's own arithmetic, sharing no code with the gateway's signer. */
record OutsideSigner(JWSAlgorithm algorithm, String jdkAlgorithm, KeyPair keys, JWK jwk) {
    static OutsideSigner ed25519(String kid) {
        try {
            KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
            byte[] encoded = keys.getPublic().getEncoded();
            Base64URL x = Base64URL.encode(Arrays.copyOfRange(encoded, encoded.length - 32, encoded.length));
            JWK jwk = new OctetKeyPair.Builder(Curve.Ed25519, x).keyID(kid).build();
            return new OutsideSigner(JWSAlgorithm.EdDSA, "Ed25519", keys, jwk);
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    static OutsideSigner p256(String kid) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair keys = generator.generateKeyPair();
            JWK jwk = new ECKey.Builder(Curve.P_256, (ECPublicKey) keys.getPublic())
                    .keyID(kid)
                    .build();
            return new OutsideSigner(JWSAlgorithm.ES256, "SHA256withECDSAinP1363Format", keys, jwk);
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    static String jwks(OutsideSigner... signers) {
        return new JWKSet(Arrays.stream(signers).map(OutsideSigner::jwk).toList()).toString();
    }

    ObjectNode header() {
        return Json.object()
                .put("typ", "plan+jwt")
                .put("alg", algorithm.getName())
                .put("kid", jwk.getKeyID());
    }

    String sign(ObjectNode claims) {
        return sign(header().toString(), claims.toString());
    }

    String sign(String header, String claims) {
        String input = Base64URL.encode(header) + "." + Base64URL.encode(claims);
        try {
            Signature signature = Signature.getInstance(jdkAlgorithm);
            signature.initSign(keys.getPrivate());
            signature.update(input.getBytes(UTF_8));
            return input + "." + Base64URL.encode(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
