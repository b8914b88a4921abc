package dev.plangate.audit;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A record as one readable line. Whatever the record holds, the line is safe for a terminal. */
public final class RecordSummary {
    private RecordSummary() {}

    public static String of(byte[] line) {
        JsonNode json;
        try {
            json = Json.parse(line);
        } catch (JacksonException e) {
            return "unreadable record: " + SafeText.excerpt(new String(line, StandardCharsets.UTF_8));
        }
        String type = text(json, "type");
        String tool = text(json, "server") + "/" + text(json, "tool");
        String detail = switch (type) {
            case "decision" -> decision(json, json.hasNonNull("tool") ? tool : text(json, "method"));
            case "outcome" ->
                String.format(
                        Locale.ROOT,
                        "%s in %.1f ms, %s bytes  [%s]",
                        text(json, "status"),
                        json.path("duration_us").asLong(0) / 1000.0,
                        text(json, "result_bytes"),
                        text(json, "decision_id"));
            case "approval" ->
                text(json, "answer") + optional(json, " by ", "person") + " for " + text(json, "agent") + " "
                        + (json.has("plan") ? "plan " + text(json, "plan") : tool) + optional(json, ": ", "note");
            case "proposal" ->
                "plan " + text(json, "plan") + " " + text(json, "event") + " for " + text(json, "agent") + ": "
                        + text(json, "status");
            case "tool" -> tool + " " + text(json, "event") + optional(json, " by ", "person");
            case "revocation" ->
                "plan " + text(json, "plan") + " of " + text(json, "issuer") + " by " + text(json, "person");
            case "freeze" ->
                text(json, "scope") + optional(json, " ", "name") + " " + text(json, "event") + " by "
                        + text(json, "person") + optional(json, ": ", "reason");
            case "connection" ->
                text(json, "holder") + " at " + text(json, "server") + " " + text(json, "event")
                        + optional(json, " by ", "person") + optional(json, ": ", "reason");
            case "task" ->
                text(json, "task") + " " + text(json, "event") + optional(json, " by ", "person") + " for "
                        + text(json, "agent") + ": " + text(json, "status");
            case "model" ->
                text(json, "role") + optional(json, " ", "model") + " " + text(json, "event")
                        + optional(json, " for ", "agent") + optional(json, ": ", "status")
                        + optional(json, ", tokens in ", "input_tokens") + optional(json, ", out ", "output_tokens");
            case "run" ->
                text(json, "agent") + optional(json, " ", "run") + " " + text(json, "event") + " by "
                        + text(json, "person");
            case "session_approval" ->
                text(json, "event") + " by " + text(json, "person") + " for " + text(json, "agent") + " " + tool;
            case "egress" ->
                text(json, "decision")
                        + optional(json, " agent ", "agent")
                        + optional(json, " server ", "server")
                        + optional(json, " ", "method")
                        + optional(json, " ", "host")
                        + optional(json, ":", "port")
                        + optional(json, ", without a record each: ", "unrecorded")
                        + optional(json.path("reasons").path(0), "; ", "message");
            case "login" ->
                (json.path("succeeded").asBoolean(false) ? text(json, "person") : "refused") + " from "
                        + text(json, "address");
            case "personal_key" -> text(json, "event") + " by " + text(json, "person");
            case "shed" -> text(json, "requests") + " requests" + optional(json, " of ", "agent");
            case "reload" -> "on " + text(json, "trigger") + ", policy " + text(json, "policy");
            case SigningNotary.START -> "chain " + text(json, "chain");
            case SigningNotary.CHECKPOINT ->
                "signed up to seq " + text(json, "seq") + (json.path("closing").asBoolean(false) ? ", closing" : "")
                        + optional(json.path("ended"), ", and for the end of chain ", "chain");
            case Cut.TYPE -> text(json, "records") + " records in all, up to " + text(json, "through");
            case "keys" -> "signing with " + text(json, "signing");
            default -> text(json, "id");
        };
        return String.format(Locale.ROOT, "%s  %-10s  %s", text(json, "time"), type, detail);
    }

    private static String decision(JsonNode json, String target) {
        StringBuilder out = new StringBuilder(text(json, "decision") + " " + text(json, "agent") + " " + target)
                .append(optional(json, ", plan ", "plan"))
                .append(optional(json, ", step ", "step"))
                .append(optional(json, ", approver ", "approver"))
                .append(json.path("enforced").asBoolean(true) ? "" : ", not enforced");
        for (JsonNode reason : json.path("reasons")) {
            out.append("; ").append(text(reason, "code")).append(": ").append(text(reason, "message"));
        }
        return out + "  [" + text(json, "id") + "]";
    }

    private static String optional(JsonNode json, String prefix, String name) {
        return json.hasNonNull(name) ? prefix + text(json, name) : "";
    }

    private static String text(JsonNode json, String name) {
        return json.hasNonNull(name) ? SafeText.excerpt(json.get(name).asString("?")) : "-";
    }
}
