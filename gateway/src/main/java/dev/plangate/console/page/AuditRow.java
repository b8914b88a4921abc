package dev.plangate.console.page;

import dev.plangate.audit.StoredRecords;
import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.store.AuditReader;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An audit record in words. Whatever comes from {@link #json} is outside text. */
record AuditRow(JsonNode json) {
    static final List<String> TYPES = List.of(
            "decision",
            "outcome",
            "approval",
            "proposal",
            "revocation",
            "session_approval",
            "tool",
            "task",
            "model",
            "freeze",
            "run",
            "connection",
            "login",
            "personal_key",
            "shed",
            "reload",
            "start",
            "checkpoint");

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm:ss", Locale.ENGLISH).withZone(ZoneOffset.UTC);
    private static final List<String> TARGETS = List.of("path", "url", "addresses", "command", "value");

    static AuditRow of(AuditReader.Line line) {
        return new AuditRow(StoredRecords.read(line.json()));
    }

    static String format(Instant time) {
        return TIME.format(time);
    }

    static String label(String word) {
        return word.isEmpty()
                ? ""
                : word.substring(0, 1).toUpperCase(Locale.ROOT)
                        + word.substring(1).replace('_', ' ');
    }

    static Look look(Decision decision) {
        return switch (decision) {
            case ALLOW -> new Look("Allowed", "good", "check");
            case APPROVE_ONCE -> new Look("Approved once", "info", "person");
            case APPROVE_FOR_SESSION -> new Look("Approved for session", "reason", "unlock");
            case DENY -> new Look("Denied", "grave", "ban");
            case PENDING -> new Look("Pending", "caution", "clock");
        };
    }

    /** Empty when the record has no such text. */
    String get(String member) {
        return json.path(member).stringValueOpt().orElse("");
    }

    String time() {
        try {
            return format(Instant.parse(get("time")));
        } catch (DateTimeException e) {
            return "Unknown";
        }
    }

    Look look() {
        return Stream.of(Decision.values())
                .filter(decision -> decision.wireName().equals(get("decision")))
                .map(AuditRow::look)
                .findFirst()
                .orElseGet(() -> new Look(label(SafeText.excerpt(get("type"))), "neutral", icon()));
    }

    Optional<Consequence> tier() {
        return WireNames.parse(Consequence.class, get("consequence"));
    }

    String who() {
        return get("person").isEmpty() || get("type").equals("decision") ? get("agent") : get("person");
    }

    /** For a list. */
    String title() {
        return SafeText.excerpt(get("type").equals("decision") ? called() : sentence());
    }

    /** For a list: the first target, and the reasons' codes. */
    String detail() {
        Stream<String> codes = json.path("reasons")
                .valueStream()
                .map(reason -> reason.path("code").asString(""));
        Stream<String> target = targets().stream().limit(1).map(shown -> SafeText.excerpt(shown.text()));
        return Stream.concat(target, codes.distinct().limit(3)).collect(Collectors.joining(" · "));
    }

    String called() {
        String what = get("tool").isEmpty() ? get("method") : get("tool");
        return get("server").isEmpty() ? what : what + " on " + get("server");
    }

    String sentence() {
        String by = get("person").isEmpty() ? "" : " by " + get("person");
        return switch (get("type")) {
            case "decision" -> verdict();
            case "outcome" -> outcome();
            case "approval" -> answer(by);
            case "proposal" -> "The plan was " + get("event") + by;
            case "revocation" -> "The plan was revoked" + by;
            case "session_approval" -> "The session approval was " + get("event") + by;
            case "tool" -> called() + ": " + get("event") + by;
            case "task" -> "A task " + get("event") + by + (get("event").equals("ended") ? ": " + get("status") : "");
            case "model" -> modelCall();
            case "freeze" -> label(get("event")) + ": " + (get("scope") + " " + get("name")).strip();
            case "connection" -> label(get("event")) + ": the account of " + get("holder") + " at " + get("server");
            case "run" -> "A run of " + get("agent") + " was " + get("event") + by;
            case "login" ->
                (json.path("succeeded").asBoolean(false) ? "Signed in from " : "Refused from ") + get("address");
            case "shed" -> get("requests") + " requests were turned away for want of room";
            case "reload" -> "A changed configuration took effect";
            case "start" -> "The gateway started";
            case "checkpoint" -> "The log was signed up to here";
            default -> label(get("type")) + " " + get("event") + by;
        };
    }

    List<String> reasons() {
        return json.path("reasons")
                .valueStream()
                .map(reason -> reason.path("message").asString(""))
                .toList();
    }

    /** What the call was aimed at, by argument. */
    List<Shown> targets() {
        List<Shown> targets = new ArrayList<>();
        for (JsonNode kind : json.path("facts")) {
            for (JsonNode fact : kind) {
                TARGETS.stream().filter(fact::has).forEach(member -> {
                    JsonNode value = fact.get(member);
                    targets.add(Shown.of(
                            fact.path("argument").asString(member),
                            value.isArray() && value.size() == 1 ? value.get(0) : value));
                });
            }
        }
        return targets;
    }

    List<Shown> whole() {
        return List.of(Shown.of(get("type"), json));
    }

    private String verdict() {
        return switch (get("decision")) {
            case "pending" -> "The agent was told that it still waits";
            case "deny" -> "The gateway refused the call";
            default ->
                json.path("enforced").asBoolean(true)
                        ? "The gateway let the call through"
                        : "The gateway let the call through, since it only observes";
        };
    }

    private String modelCall() {
        String call = "A model call (" + get("role") + ") ";
        long tokens =
                json.path("input_tokens").asLong(0) + json.path("output_tokens").asLong(0);
        return switch (get("event")) {
            case "started" -> call + "began";
            case "refused" -> call + "was refused: " + get("status");
            default -> call + "took " + Words.count(tokens, "token") + ": " + get("status");
        };
    }

    private String outcome() {
        String took =
                String.format(Locale.ROOT, "%,.1f ms", json.path("duration_us").asLong(0) / 1000.0);
        return switch (get("status")) {
            case "ok" -> "The server answered in " + took;
            case "tool_error", "protocol_error" -> "The server reported an error after " + took;
            case "input_required" -> "The server asked for more input";
            case "task_started" -> "The server started a task";
            case "cancelled" -> "The host cancelled the call";
            case "not_sent" -> "The call never reached the server";
            case "result_withheld" -> "The server answered, and its result was withheld";
            default -> "No answer came, so the call may have run";
        };
    }

    private String answer(String by) {
        String what = get("kind").equals("plan") ? "The plan" : "The call";
        return switch (get("answer")) {
            case "once" -> what + " was approved once" + by;
            case "session" -> what + " was approved for the session" + by;
            case "approve" -> what + " was approved" + (by.isEmpty() ? " by your rules, with no person" : by);
            case "deny" -> what + " was denied" + by;
            default -> what + " got no answer in time";
        };
    }

    private String icon() {
        return switch (get("type")) {
            case "outcome" -> "server";
            case "approval", "login", "personal_key", "session_approval" -> "person";
            case "proposal", "revocation" -> "plan";
            case "tool", "freeze", "run" -> get("type");
            default -> "shield";
        };
    }
}
