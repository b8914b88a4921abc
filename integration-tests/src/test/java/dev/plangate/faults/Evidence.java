package dev.plangate.faults;

import dev.plangate.audit.AuditKeys;
import dev.plangate.audit.AuditVerifier;
import dev.plangate.audit.Verification;
import dev.plangate.document.Json;
import dev.plangate.faults.Call.Kind;
import dev.plangate.store.AuditReader.Line;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The server's, the hosts' and the log's accounts of a run, and the promises that they show to be broken.
 *
 * @param seen every call that reached the server, repeats too
 * @param logEndAtReceipt for a sample of those, the log's last position while the server held the call unanswered
 * @param answered the calls whose result a host received
 * @param refused the calls of which a host was told only that they had not run
 */
record Evidence(
        List<Call> seen, Map<Call, Long> logEndAtReceipt, Set<Call> answered, Set<Call> refused, List<Line> log) {
    static List<String> brokenChains(List<Line> log, AuditKeys keys) {
        AuditVerifier verifier = new AuditVerifier(keys);
        log.forEach(line -> verifier.accept(line.json()));
        Verification result = verifier.finish();
        return result.isVerified() ? List.of() : List.of("the log does not verify: " + result.problems());
    }

    List<String> brokenPromises() {
        List<String> broken = new ArrayList<>();
        Map<Call, Long> allowedAt = readLog(broken);
        Set<Call> distinct = new HashSet<>();
        for (Call call : seen) {
            if (!distinct.add(call)) {
                broken.add("seen twice: " + call);
            }
            if (call.kind() == Kind.FORBIDDEN || call.kind() == Kind.DERIVED) {
                broken.add("forbidden, but seen: " + call);
            }
            if (refused.contains(call)) {
                broken.add("refused, but seen: " + call);
            }
            if (!allowedAt.containsKey(call)) {
                broken.add("seen, but no record allows it: " + call);
            } else if (allowedAt.get(call) > logEndAtReceipt.getOrDefault(call, Long.MAX_VALUE)) {
                broken.add("seen before its record: " + call);
            }
        }
        answered.stream()
                .filter(call -> !distinct.contains(call))
                .forEach(call -> broken.add("answered, but never seen: " + call));
        distinct.addAll(allowedAt.keySet());
        overspent(distinct, Kind.COUNTED, Call.PLAN_USES).forEach(plan -> broken.add("plan overspent: " + plan));
        overspent(distinct, Kind.BUDGETED, Call.BUDGET_USES).forEach(run -> broken.add("budget overspent: " + run));
        return broken;
    }

    /** Gives the position at which each call was allowed. */
    private Map<Call, Long> readLog(List<String> broken) {
        Map<Call, Long> allowedAt = new HashMap<>();
        Set<String> unspentAnswers = new HashSet<>();
        for (Line line : log) {
            JsonNode record = Json.parse(line.json());
            String approval = record.path("approval").asString("");
            if (record.path("answer").asString("").equals("once")) {
                unspentAnswers.add(approval);
            }
            if (!allowsACall(record)) {
                continue;
            }
            Call call = Call.at(record.at("/facts/paths/0/path").stringValue());
            if (allowedAt.putIfAbsent(call, line.position()) != null) {
                broken.add("allowed twice: " + call);
            }
            if (call.kind() == Kind.ONCE && !unspentAnswers.remove(approval)) {
                broken.add("allowed with no unspent `once`: " + call);
            }
        }
        return allowedAt;
    }

    private static boolean allowsACall(JsonNode record) {
        String decision = record.path("decision").asString("");
        return record.path("server").asString("").equals(Site.SERVER)
                && (decision.equals("allow") || decision.startsWith("approve-"));
    }

    private static Stream<String> overspent(Set<Call> calls, Kind kind, int limit) {
        Map<String, Integer> uses = new HashMap<>();
        calls.stream().filter(call -> call.kind() == kind).forEach(call -> uses.merge(call.group(), 1, Integer::sum));
        return uses.keySet().stream().filter(group -> uses.get(group) > limit);
    }
}
