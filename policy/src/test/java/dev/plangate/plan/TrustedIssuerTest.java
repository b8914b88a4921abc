package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.plangate.decision.Agent;
import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class TrustedIssuerTest {
    private static final String ED = OutsideSigner.ed25519("ed").jwk().toJSONString();
    private static final String EC = OutsideSigner.p256("ec").jwk().toJSONString();

    @Test
    void keepsTheUsableKeysOfAMixedSet() {
        SigningKey gateway = SigningKey.generate();
        TrustedIssuer issuer = read(set(
                "{\"kty\": \"RSA\", \"kid\": \"rsa\", \"n\": \"AQAB\", \"e\": \"AQAB\"}",
                changed(EC, "{kid: 'enc', use: 'enc'}"),
                changed(ED, "{alg: 'Ed25519', key_ops: ['verify']}"),
                EC,
                gateway.verifyingKey().toJwk().toString()));

        assertThat(List.of("ed", "ec", gateway.verifyingKey().id())).allMatch(kid -> issuer.key(kid) != null);
        assertThat(List.of("rsa", "enc")).allMatch(kid -> issuer.key(kid) == null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ed | {d: 'c2VjcmV0'}                                    | keys[0] is a private or secret key
            ed | {kid: null}                                        | keys[0] has no kid
            ed | {x: 'AAAA'}                                        | not an Ed25519 public key
            ed | {x: 'AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA'} | not an Ed25519 public key
            ed | {kty: null}                                        | keys[0] is not a valid JWK
            ed | {crv: 'X25519'}                                    | holds no Ed25519 or P-256 key
            ec | {y: 'AQ'}                                          | keys[0] is not a valid JWK
            ec | {alg: 'ECDH-ES'}                                   | holds no Ed25519 or P-256 key
            """)
    void explainsABadKey(String key, String changes, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(set(changed(key.equals("ed") ? ED : EC, changes))))
                .withMessageContaining(cause)
                .withMessageNotContaining("c2VjcmV0");
    }

    @Test
    void aKeyOnAnUnknownCurveDoesNotSpoilItsSet() {
        TrustedIssuer issuer = read(set(changed(EC, "{crv: 'BP-256'}"), ED));

        assertThat(issuer.key("ed")).isNotNull();
        assertThat(issuer.key("ec")).isNull();
    }

    @Test
    void explainsABadSet() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("{\n\"keys\": [oops"))
                .withMessageContaining("line 2");
        assertThatIllegalArgumentException().isThrownBy(() -> read(ED)).withMessageContaining("not a JWK Set");
        assertThatIllegalArgumentException().isThrownBy(() -> read("")).withMessageContaining("not a JWK Set");
        assertThatIllegalArgumentException().isThrownBy(() -> read(set("null"))).withMessageContaining("keys[0]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(set(ED, changed(EC, "{kid: 'ed'}"))))
                .withMessageContaining("keys[1] repeats the kid");
    }

    @Test
    void signsOnlyForTheAgentsItLists() {
        Agent builder = new Agent("builder", List.of(), null);

        assertThat(TrustedIssuer.fromJwks("board", set(ED), List.of("agent:builder"))
                        .signsFor(builder))
                .isTrue();
        assertThat(TrustedIssuer.fromJwks("board", set(ED), List.of()).signsFor(builder))
                .isFalse();
    }

    private static TrustedIssuer read(String jwks) {
        return TrustedIssuer.fromJwks("board", jwks, List.of("*"));
    }

    private static String set(String... keys) {
        return "{\"keys\": [" + String.join(",", keys) + "]}";
    }

    private static String changed(String jwk, String changes) {
        return ((ObjectNode) Json.parse(jwk))
                .setAll((ObjectNode) Loose.json(changes))
                .toString();
    }
}
