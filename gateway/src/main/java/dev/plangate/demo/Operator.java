package dev.plangate.demo;

import dev.plangate.audit.AuditVerifier;
import dev.plangate.config.Configuration;
import dev.plangate.config.SigningKeys;
import dev.plangate.decision.Agent;
import dev.plangate.document.Document;
import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import dev.plangate.plan.PlanDraft;
import dev.plangate.plan.PlanSigner;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.plan.Verification;
import dev.plangate.store.sqlite.SqliteAuditReader;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.JsonNode;

/** Works on the gateway's files from outside, as {@code plan sign} and {@code audit verify} do. */
final class Operator {
    private final Configuration configuration;
    private final Path planFile;
    private final Clock clock;
    private final SigningKey key;

    Operator(Configuration configuration, Path planFile, Clock clock) {
        this.configuration = configuration;
        this.planFile = planFile;
        this.clock = clock;
        this.key = SigningKeys.load(configuration.signingKey());
    }

    /** Gives the token. */
    String signPlan() {
        PlanDraft draft = Document.load(planFile).read(PlanDraft::read);
        return new PlanSigner(configuration.name(), key)
                .sign(draft, DemoFolder.AGENT, DemoFolder.PERSON, clock.instant())
                .token();
    }

    Scene.Signed verifyPlan(String token) throws DemoFailure {
        Agent agent = Objects.requireNonNull(configuration.agents().get(DemoFolder.AGENT))
                .agent();
        Verification verification = new PlanVerifier(
                        configuration.name(), key.verifyingKey(), List.of(), configuration.planLimits())
                .verify(token, agent, clock.instant());
        if (!(verification instanceof Verification.Valid valid)) {
            throw new DemoFailure("the plan's token should have been valid: " + verification);
        }
        String[] parts = token.split("\\.", -1);
        return new Scene.Signed(valid.plan(), decode(parts[0]), decode(parts[1]));
    }

    Scene.Audited audit() {
        AuditVerifier verifier = new AuditVerifier(List.of(key.verifyingKey()));
        List<String> decisions = new ArrayList<>();
        new SqliteAuditReader(configuration.store().dir()).forEachAfter(0, line -> {
            verifier.accept(line);
            JsonNode record = Json.parse(line);
            if (record.path("type").asString().equals("decision")) {
                decisions.add(record.path("decision").asString());
            }
        });
        return new Scene.Audited(verifier.finish(), decisions);
    }

    private static JsonNode decode(String part) {
        return Json.parse(Base64.getUrlDecoder().decode(part));
    }
}
