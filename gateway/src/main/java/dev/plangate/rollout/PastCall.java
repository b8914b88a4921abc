package dev.plangate.rollout;

import dev.plangate.contract.Consequence;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.WireNames;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One decision record. An export is outside text, so no member is trusted to be there or to have its type. */
public record PastCall(JsonNode json, Instant time, List<Reason> reasons) {
    /** What a request asked for. */
    enum Kind {
        TOOL,
        RESOURCE,
        PROMPT,
        OTHER
    }

    static PastCall of(JsonNode json, Instant time) {
        return new PastCall(
                json,
                time,
                json.path("reasons").valueStream().map(Reason::fromJson).toList());
    }

    String text(String member) {
        return json.path(member).stringValue("");
    }

    String agent() {
        return text("agent");
    }

    String server() {
        return text("server");
    }

    @Nullable
    String run() {
        return json.path("run").stringValue(null);
    }

    JsonNode facts() {
        return json.path("facts");
    }

    Kind kind() {
        if (!json.has("method")) {
            return Kind.TOOL;
        }
        return facts().has("prompt") ? Kind.PROMPT : facts().has("resources") ? Kind.RESOURCE : Kind.OTHER;
    }

    /** The tool's or prompt's name, or the resource's URI, as the record shows it. */
    String name() {
        return switch (kind()) {
            case TOOL -> text("tool");
            case PROMPT -> facts().path("prompt").stringValue("");
            case RESOURCE -> facts().at("/resources/0/value").stringValue("");
            case OTHER -> text("method");
        };
    }

    @Nullable
    Consequence consequence() {
        return WireNames.parse(Consequence.class, text("consequence")).orElse(null);
    }

    boolean wasPlanned() {
        return json.hasNonNull("step");
    }

    boolean ran() {
        return text("decision").equals("allow") || text("decision").startsWith("approve-");
    }

    /** What the policy said. A call that was held only for repeating an earlier one was allowed by it. */
    Outcome outcome() {
        if (text("decision").equals("deny")) {
            return has(ReasonCode.APPROVAL_DENIED) || has(ReasonCode.APPROVAL_EXPIRED) ? Outcome.ASK : Outcome.DENY;
        }
        boolean asked = !text("decision").equals("allow")
                && reasons.stream().anyMatch(reason -> !rule(reason).equals("repeated_call"));
        return asked ? Outcome.ASK : Outcome.ALLOW;
    }

    boolean has(ReasonCode code) {
        return reasons.stream().anyMatch(reason -> reason.is(code));
    }

    /** Refused only because no grant covered it, as opposed to by {@code deny}, own rules, a person or a fault. */
    boolean lackedOnlyAGrant() {
        return outcome() == Outcome.DENY
                && !reasons.isEmpty()
                && reasons.stream()
                        .allMatch(reason ->
                                rule(reason).startsWith("policy.grants") || reason.is(ReasonCode.PLAN_REQUIRED));
    }

    static String rule(Reason reason) {
        return Objects.requireNonNullElse(reason.rule(), "");
    }
}
