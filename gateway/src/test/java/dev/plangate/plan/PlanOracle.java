package dev.plangate.plan;

import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.facts.Call;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import dev.plangate.fuzz.Tools;
import dev.plangate.key.SigningKey;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads a plan or a token's claims, then a call's arguments. A plan must mean the same once it has been signed. */
public final class PlanOracle {
    private static final Instant NOW = Instant.ofEpochSecond(1000);
    private static final SigningKey KEY = SigningKey.generate();
    private static final PlanSigner SIGNER = new PlanSigner("g", KEY);
    private static final PlanVerifier VERIFIER =
            new PlanVerifier("g", List.of(KEY.verifyingKey()), List.of(), PlanLimits.DEFAULT, Instant.EPOCH, 0);

    private PlanOracle() {}

    public static void check(Input input) {
        JsonNode json = input.json(0);
        Expect.that(verify(input.text()) == null, "text is no token");
        Expect.that(verify(token(input)) == null, "an unsigned token is refused");
        Expect.unless(IllegalArgumentException.class, () -> Jwks.read(input.text()));
        if (json.has("iss")) {
            SignedPlan plan = verify(PlanToken.write(json, KEY));
            Expect.that(plan == null || json.path("exp").asDouble() > NOW.getEpochSecond(), "a plan expires", plan);
        }
        PlanDraft draft = Expect.unless(
                        InvalidFieldException.class, () -> PlanDraft.read(Field.root(json), PlanLimits.DEFAULT))
                .orElse(null);
        if (draft == null) {
            return;
        }
        SignedPlan signed =
                verify(SIGNER.sign(draft, Tools.AGENT.name(), null, NOW).token());
        Expect.that(signed != null, "what was signed verifies");
        if (Tools.SEND.schema().validate(input.json(1)).isEmpty()) {
            Call call = Call.of(Tools.SEND, input.json(1), Tools.PATHS);
            SignedPlan unsigned = new SignedPlan("g", signed.id(), signed.agent(), null, signed.expiry(), draft.plan());
            Expect.same(
                    PlanMatcher.match(signed, call, MatchContext.NONE),
                    PlanMatcher.match(unsigned, call, MatchContext.NONE),
                    "token and file");
        }
    }

    /** The input's first two fields as a header and claims, with a signature that nobody made. */
    public static String token(Input input) {
        Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
        return encoder.encodeToString(input.field(0).getBytes(StandardCharsets.UTF_8)) + "."
                + encoder.encodeToString(input.field(1).getBytes(StandardCharsets.UTF_8)) + ".AAAA";
    }

    private static SignedPlan verify(String token) {
        return VERIFIER.verify(token, Tools.AGENT, NOW) instanceof Verification.Valid valid ? valid.plan() : null;
    }
}
