package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import java.security.interfaces.ECPrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class PlanVerifierTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);
    private static final Agent BUILDER = new Agent("builder", List.of("dev"), null);
    private static final String STEPS = "[{id: 'read', server: 'files', tool: 'read'}]";
    private static final PlanDraft DRAFT =
            PlanDraft.read(Loose.field("{goal: 'Read', expires_in: '10m', steps: " + STEPS + "}"), PlanLimits.DEFAULT);

    private static final SigningKey KEY = SigningKey.generate();
    private static final OutsideSigner ED = OutsideSigner.ed25519("ed");
    private static final OutsideSigner EC = OutsideSigner.p256("ec");
    private static final OutsideSigner OTHER = OutsideSigner.ed25519("other");
    private static final List<TrustedIssuer> ISSUERS = List.of(
            TrustedIssuer.fromJwks("board", OutsideSigner.jwks(ED, EC), List.of("group:dev")),
            TrustedIssuer.fromJwks("other", OutsideSigner.jwks(OTHER), List.of("*")));

    private final PlanSigner signer = new PlanSigner("plangate", KEY);
    private final PlanVerifier verifier =
            new PlanVerifier("plangate", List.of(KEY.verifyingKey()), ISSUERS, PlanLimits.DEFAULT, Instant.EPOCH);

    @Test
    void theGatewaysOwnTokenVerifies() throws Exception {
        PlanSigner.Issued issued = signer.sign(DRAFT, "builder", "lead", NOW);

        SignedPlan plan = valid(issued.token());

        assertThat(plan)
                .isEqualTo(
                        new SignedPlan("plangate", issued.id(), "builder", "lead", NOW.plusSeconds(600), plan.plan()));
        assertThat(plan.plan().goal()).isEqualTo("Read");
        assertThat(plan.steps()).extracting(Step::id).containsExactly("read");
        assertThat(issued.toString()).doesNotContain(issued.token());
        assertThat(signer.sign(DRAFT, "builder", "lead", NOW).id()).isNotEqualTo(issued.id());
        SignedJWT asOthersReadIt = SignedJWT.parse(issued.token());
        assertThat(asOthersReadIt.getHeader().getKeyID())
                .isEqualTo(KEY.verifyingKey().id());
        assertThat(asOthersReadIt.getJWTClaimsSet().getAudience()).containsExactly("plangate");
    }

    @Test
    void tokensMadeWithTheJdkOrNimbusVerify() throws Exception {
        SignedJWT jwt = jwt(JWSAlgorithm.ES256, "ec");
        jwt.sign(new ECDSASigner((ECPrivateKey) EC.keys().getPrivate()));

        for (String token : List.of(ED.sign(claims("{}")), EC.sign(claims("{}")), jwt.serialize())) {
            assertThat(valid(token))
                    .extracting(SignedPlan::issuer, SignedPlan::id, SignedPlan::approver)
                    .containsExactly("board", "p1", null);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{aud: ['elsewhere', 'plangate']}",
                "{ticket: {id: 7}}",
                "{nbf: 1800000060}",
                "{iat: 1800000060}",
                "{iat: 1799999999.25, exp: 1800000000.5}",
                "{exp: 1800086400}",
                "{goal: null, approver: null, nbf: null}"
            })
    void acceptsWhatAnOutsideSignerMayWrite(String changes) {
        assertThat(valid(ED.sign(claims(changes))).agent()).isEqualTo("builder");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {iss: 'stranger'}              | "stranger" is neither this gateway nor in plans.issuers
            {iss: 'plangate'}              | "plangate" has no key with the kid "ed"
            {iss: 'other'}                 | "other" has no key with the kid "ed"
            {iss: null}                    | iss: missing
            {aud: 'elsewhere'}             | aud does not name this gateway
            {aud: null}                    | aud does not name this gateway
            {sub: 'tester'}                | issued to another agent
            {sub: null}                    | sub: missing
            {jti: null}                    | jti: missing
            {jti: ''}                      | jti: expected a name
            {jti: 'a\\u0000b'}             | jti: expected a name
            {iat: null}                    | iat: missing
            {iat: 1800000061}              | not valid before 2027-01-15T08:01:01Z
            {nbf: 1800000061}              | not valid before
            {iat: 1800000061, nbf: 1}      | not valid before
            {exp: null}                    | exp: missing
            {exp: '1800000600'}            | exp: expected a number
            {exp: 1800000000}              | expired at 2027-01-15T08:00:00Z
            {exp: 1e-999999999}            | expired at 1970
            {exp: 1800086401}              | the limit is 1d
            {exp: 1800000600000}           | exp: expected a time in seconds
            {exp: 1e999999999}             | exp: expected a time in seconds
            {steps: null}                  | steps: expected a list
            {steps: [{id: 'a', server: 's', tool: '*'}]}                                | steps[0].tool: a signed plan cannot hold a glob
            {steps: [{id: 'a', server: 's', tool: 't', arguments: {x: {like: 'a'}}}]}   | steps[0].arguments.x.like: unknown
            {steps: [{id: 'a', server: 's', tool: 't', arguments: {x: {from: 'a'}}}]}   | ledger
            """)
    void refusesClaims(String changes, String cause) {
        assertThat(refusal(ED.sign(claims(changes)))).contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {typ: 'JWT'}                   | typ is "JWT"
            {typ: null}                    | has no typ
            {alg: 'none'}                  | only EdDSA and ES256
            {alg: 'eddsa'}                 | only EdDSA and ES256
            {alg: 'ES256'}                 | the key "ed" is for EdDSA
            {kid: 'ec'}                    | the key "ec" is for ES256
            {kid: null}                    | has no kid
            {kid: 'gone'}                  | no key with the kid "gone"
            {crit: ['b64'], b64: false}    | crit
            """)
    void refusesHeaders(String changes, String cause) {
        assertThat(refusal(withHeader(ED, changes))).contains(cause);
    }

    @Test
    void ed25519IsAnotherNameForEdDsa() {
        assertThat(valid(withHeader(ED, "{alg: 'Ed25519'}")).id()).isEqualTo("p1");
        assertThat(refusal(withHeader(EC, "{alg: 'Ed25519'}"))).contains("is for ES256");
    }

    @Test
    void acceptsHarmlessHeaders() {
        assertThat(valid(withHeader(ED, "{typ: 'application/Plan+JWT', cty: 'json', note: 1}"))
                        .id())
                .isEqualTo("p1");
    }

    @Test
    void neverUsesAKeyThatTheTokenCarries() {
        OutsideSigner stranger = OutsideSigner.ed25519("ed");

        assertThat(refusal(withHeader(stranger, "{jwk: " + stranger.jwk().toJSONString() + "}")))
                .contains("signature does not match");
    }

    @Test
    void refusesUnsignedAndWronglySignedTokens() throws Exception {
        SignedJWT keyedWithThePublicKey = jwt(JWSAlgorithm.HS256, "ed");
        keyedWithThePublicKey.sign(new MACSigner(ED.jwk().toOctetKeyPair().getDecodedX()));
        assertThat(refusal(keyedWithThePublicKey.serialize())).contains("only EdDSA and ES256");

        for (OutsideSigner outside : List.of(ED, EC)) {
            String token = outside.sign(claims("{}"));
            String[] parts = token.split("\\.", -1);
            String signed = parts[0] + "." + parts[1] + ".";
            String edited =
                    parts[0] + "." + Base64URL.encode(claims("{jti: 'p2'}").toString()) + "." + parts[2];
            valid(token);

            assertThat(refusal(signed)).contains("signature does not match");
            assertThat(refusal(signed + Base64URL.encode(new byte[64]))).contains("signature does not match");
            assertThat(refusal(edited)).contains("signature does not match");
            assertThat(refusal(token + "==")).contains("not unpadded base64url");
        }
    }

    @Test
    void refusesMalformedTokens() {
        String header = ED.header().toString();
        String claims = claims("{}").toString();

        assertThat(refusal("not-a-token")).contains("three parts");
        assertThat(refusal("a.b.c.d.e")).contains("three parts");
        assertThat(refusal("!!.b.c")).contains("header is not unpadded base64url");
        assertThat(refusal(ED.sign(header, "[]"))).contains("claims set is not a JSON object");
        assertThat(refusal(ED.sign(header, ""))).contains("claims set is not a JSON object");
        assertThat(refusal(ED.sign(header, "[".repeat(10_000)))).contains("not well-formed JSON");
        assertThat(refusal(ED.sign(header, "{\"n\": 1e99999999999}"))).contains("not well-formed JSON");
        assertThat(refusal(ED.sign(header, claims + "{}"))).contains("not well-formed JSON");
        assertThat(refusal(ED.sign(header, "{\"sub\":\"x\"," + claims.substring(1))))
                .contains("repeats a key");
        assertThat(refusal(ED.sign("{\"alg\":\"none\"," + header.substring(1), claims)))
                .contains("repeats a key");
    }

    @Test
    void boundsATokensSize() {
        valid(ED.sign(claims("{}").put("goal", "g".repeat(700_000))));
        assertThat(refusal(ED.sign(claims("{}").put("goal", "g".repeat(800_000)))))
                .contains("limit is 1048576");

        PlanDraft tooLong = PlanDraft.read(
                Loose.field("{goal: '" + "g".repeat(800_000) + "', steps: " + STEPS + "}"), PlanLimits.DEFAULT);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> signer.sign(tooLong, "builder", null, NOW))
                .withMessageContaining("limit is 1048576");
    }

    @Test
    void aCachedTokenIsStillCheckedForTimeAndAgent() {
        String token = ED.sign(claims("{}"));
        assertThat(verifier.verifyIfCached(token, BUILDER, NOW)).isNull();
        SignedPlan plan = valid(token);

        assertThat(verifier.verifyIfCached(token, BUILDER, NOW.plusSeconds(599)))
                .isEqualTo(new Verification.Valid(plan));
        assertThat(message(verifier.verifyIfCached(token, BUILDER, NOW.plusSeconds(600))))
                .contains("expired");
        assertThat(message(verifier.verifyIfCached(token, new Agent("tester", List.of("dev"), null), NOW)))
                .contains("another agent");
        assertThat(message(verifier.verifyIfCached(token, new Agent("builder", List.of("ops"), null), NOW)))
                .contains("does not let \"board\" sign for the agent \"builder\"");
    }

    @Test
    void theCacheIsBoundedAndHoldsNoRefusedToken() {
        PlanVerifier small = new PlanVerifier(
                "plangate", KEY.keys().trusted(), List.of(), PlanLimits.DEFAULT, Instant.EPOCH, 20_000);
        List<String> tokens = IntStream.range(0, 50)
                .mapToObj(i -> signer.sign(DRAFT, "builder", null, NOW).token())
                .toList();
        String untrusted = ED.sign(claims("{}"));

        assertThat(tokens).allMatch(token -> small.verify(token, BUILDER, NOW) instanceof Verification.Valid);
        assertThat(small.verify(untrusted, BUILDER, NOW)).isInstanceOf(Verification.Invalid.class);

        assertThat(tokens)
                .filteredOn(token -> small.verifyIfCached(token, BUILDER, NOW) != null)
                .hasSizeBetween(1, 6);
        assertThat(small.verifyIfCached(untrusted, BUILDER, NOW)).isNull();
    }

    @Test
    void patternsCountAgainstTheCacheWhereverTheyStand() {
        PlanVerifier small = new PlanVerifier(
                "plangate", KEY.keys().trusted(), List.of(), PlanLimits.DEFAULT, Instant.EPOCH, 20_000);

        for (String place : List.of("arguments: %s", "within: [{tool: 't', arguments: %s}]")) {
            for (int repeats : List.of(1, 900)) {
                String step = Cases.step("a", "t", place.formatted("{x: {pattern: 'a{" + repeats + "}'}}"));
                PlanDraft draft = PlanDraft.read(Loose.field("{steps: [" + step + "]}"), PlanLimits.DEFAULT);
                String token = signer.sign(draft, "builder", null, NOW).token();

                assertThat(small.verify(token, BUILDER, NOW)).isInstanceOf(Verification.Valid.class);
                assertThat(small.verifyIfCached(token, BUILDER, NOW) != null)
                        .as(step)
                        .isEqualTo(repeats == 1);
            }
        }
    }

    @Test
    void limitsBindTheGatewaysOwnTokensToo() {
        PlanLimits limits = new PlanLimits(200, Duration.ofMinutes(9));
        PlanVerifier strict =
                new PlanVerifier("plangate", List.of(KEY.verifyingKey()), List.of(), limits, Instant.EPOCH);

        assertThat(message(
                        strict.verify(signer.sign(DRAFT, "builder", null, NOW).token(), BUILDER, NOW)))
                .contains("the limit is 9m");
    }

    @Test
    void anIssuersNameIsItsOwn() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new PlanVerifier(
                        "board", List.of(KEY.verifyingKey()), ISSUERS, PlanLimits.DEFAULT, Instant.EPOCH))
                .withMessageContaining("gateway's own name");
        List<TrustedIssuer> twice = List.of(ISSUERS.get(0), ISSUERS.get(0));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new PlanVerifier(
                        "plangate", List.of(KEY.verifyingKey()), twice, PlanLimits.DEFAULT, Instant.EPOCH))
                .withMessageContaining("listed twice");
    }

    private static ObjectNode claims(String changes) {
        ObjectNode claims = (ObjectNode) Loose.json("{iss: 'board', aud: 'plangate', sub: 'builder', jti: 'p1',"
                + " iat: 1800000000, exp: 1800000600, steps: " + STEPS + "}");
        return claims.setAll((ObjectNode) Loose.json(changes));
    }

    private static String withHeader(OutsideSigner outside, String changes) {
        return outside.sign(
                Json.text(outside.header().setAll((ObjectNode) Loose.json(changes))), Json.text(claims("{}")));
    }

    private static SignedJWT jwt(JWSAlgorithm algorithm, String kid) throws Exception {
        JWSHeader header = new JWSHeader.Builder(algorithm)
                .type(new JOSEObjectType("plan+jwt"))
                .keyID(kid)
                .build();
        return new SignedJWT(header, JWTClaimsSet.parse(claims("{}").toString()));
    }

    private SignedPlan valid(String token) {
        Verification verification = verifier.verify(token, BUILDER, NOW);
        assertThat(verification).isInstanceOf(Verification.Valid.class);
        return ((Verification.Valid) verification).plan();
    }

    private String refusal(String token) {
        String message = message(verifier.verify(token, BUILDER, NOW));
        assertThat(message).doesNotContain(token).hasSizeLessThan(500);
        return message;
    }

    private static String message(Verification verification) {
        assertThat(verification).isInstanceOf(Verification.Invalid.class);
        Reason reason = ((Verification.Invalid) verification).reason();
        assertThat(reason.is(ReasonCode.PLAN_INVALID)).isTrue();
        return reason.message();
    }
}
