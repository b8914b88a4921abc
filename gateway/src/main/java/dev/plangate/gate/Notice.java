package dev.plangate.gate;

import dev.plangate.decision.Decision;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What the gateway itself says in place of a server's answer, for the model and for programs. */
record Notice(String id, Decision decision, List<Reason> reasons, Refusal.@Nullable Waiting waiting) {

    /** Never has {@code structuredContent}, which hosts would check against the tool's output schema. */
    Message.Response asResult(RawJson requestId) {
        ObjectNode content = Json.object().put("type", "text").put("text", text());
        RawObject result = RawObject.EMPTY
                .with("isError", RawJson.of(content.booleanNode(true)))
                .with("content", RawJson.of(Json.array().add(content)))
                .with(Mcp.META, RawObject.EMPTY.with(Mcp.DECISION_META, data()));
        return new Message.Result(requestId, result);
    }

    Message.Response asError(RawJson requestId, ErrorCode code) {
        return Message.Failure.of(requestId, code, reasons.get(0).message()).withData(data());
    }

    private RawJson data() {
        ObjectNode data = Json.object().put("id", id).put("decision", decision.wireName());
        data.set("reasons", Reason.toJson(reasons));
        return RawJson.of(waiting == null ? data : data.put("approval", waiting.approvalId()));
    }

    private String text() {
        String why = reasons.stream().map(Notice::line).collect(Collectors.joining("\n"));
        if (waiting != null) {
            return "This call has not run: it waits for a person's approval.\n" + why + "\n" + waiting.advice();
        }
        return (decision.forwards()
                        ? "plangate allowed this call, but has no result to give you.\n"
                        : "plangate refused this call; it was not made.\n")
                + why;
    }

    private static String line(Reason reason) {
        return "- " + reason.code() + (reason.rule() == null ? "" : " (" + reason.rule() + ")") + ": "
                + reason.message();
    }
}
