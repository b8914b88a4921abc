package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.document.Json;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Finds in an audit export, for each call, one decision that allows it under the plan and then one good outcome. */
final class AuditTally {
    private final BitSet decided = new BitSet();
    private final Set<String> awaitingOutcome = new HashSet<>();

    void addAll(InputStream export) {
        new BufferedReader(new InputStreamReader(export, UTF_8))
                .lines()
                .map(Json::parse)
                .forEach(this::add);
    }

    void requireExactly(int calls) {
        if (decided.nextClearBit(0) != calls || decided.length() != calls) {
            throw new BenchFailure(
                    calls + " calls were made, but the audit log has decisions for " + decided.cardinality());
        }
        if (!awaitingOutcome.isEmpty()) {
            throw new BenchFailure("the audit log lacks the outcome of " + awaitingOutcome.size() + " calls");
        }
    }

    private void add(JsonNode record) {
        boolean expected = switch (record.required("type").stringValue()) {
            case "decision" -> isEnforcedAllow(record) && isFirstForItsCall(record);
            case "outcome" ->
                record.required("status").stringValue().equals("ok")
                        && awaitingOutcome.remove(record.required("decision_id").stringValue());
            default -> true;
        };
        if (!expected) {
            throw new BenchFailure("the audit log holds an unexpected record: " + record);
        }
    }

    private static boolean isEnforcedAllow(JsonNode decision) {
        return decision.required("decision").stringValue().equals("allow")
                && decision.path("enforced").booleanValue(true)
                && decision.hasNonNull("step");
    }

    private boolean isFirstForItsCall(JsonNode decision) {
        int call = Calls.numberOf(decision.requiredAt("/facts/paths/0/path").stringValue());
        boolean first = !decided.get(call);
        decided.set(call);
        awaitingOutcome.add(decision.required("id").stringValue());
        return first;
    }
}
