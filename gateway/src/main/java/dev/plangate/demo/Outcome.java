package dev.plangate.demo;

import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.protocol.Mcp;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What the host got back. Only an answer of the gateway's own has {@code reasons}. */
record Outcome(Kind kind, String text, List<Reason> reasons) {
    enum Kind {
        ALLOWED,
        REFUSED,
        FAILED
    }

    static Outcome of(JsonNode result) {
        JsonNode verdict = result.path(Mcp.META).path(Mcp.DECISION_META);
        Kind kind;
        if (!result.path("isError").asBoolean(false)) {
            kind = Kind.ALLOWED;
        } else {
            kind = verdict.path("decision").asString("").equals("deny") ? Kind.REFUSED : Kind.FAILED;
        }
        return new Outcome(
                kind,
                result.at("/content/0/text").asString(""),
                verdict.path("reasons").valueStream().map(Reason::fromJson).toList());
    }

    boolean isRefusedOnlyFor(ReasonCode code) {
        return kind == Kind.REFUSED && !reasons.isEmpty() && reasons.stream().allMatch(reason -> reason.is(code));
    }
}
