package dev.plangate.protocol;

import dev.plangate.document.CaseFold;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules of the JSON-RPC envelope. Anything that two parsers could read differently is invalid. */
final class Envelope {
    static final RawObject.Member VERSION = RawObject.member("jsonrpc", RawJson.of("2.0"));

    private static final RawJson NULL = RawJson.wrap("null".getBytes(StandardCharsets.US_ASCII));
    private static final int MAX_ID_BYTES = 1024;
    private static final Set<String> ENVELOPE_NAMES = Set.of("jsonrpc", "id", "method", "params", "result", "error");
    private static final Set<String> PARAMS_NAMES = Set.of(
            "name", "arguments", Mcp.META, "task", Mcp.REQUEST_STATE, Mcp.INPUT_RESPONSES, "uri", "ref", "taskId");
    private static final Set<String> META_NAMES =
            Set.of(Mcp.PROGRESS_TOKEN, Mcp.PLAN_META, Mcp.REVISION_META, Mcp.CAPABILITIES_META, Mcp.RELATED_TASK_META);

    private Envelope() {}

    static RawObject.Member id(@Nullable RawJson id) {
        return RawObject.member("id", id == null ? NULL : id);
    }

    static RawObject.Member method(String method) {
        return RawObject.member("method", RawJson.of(method));
    }

    static Message read(RawObject envelope) {
        Message message = classify(envelope);
        return message instanceof Message.Invalid invalid
                        && !envelope.has("method")
                        && (envelope.has("jsonrpc") || envelope.has("result") || envelope.has("error"))
                ? new Message.Invalid(invalid.id(), invalid.problem(), true)
                : message;
    }

    private static Message classify(RawObject envelope) {
        RawJson id = envelope.raw("id");
        if (id != null && (!(id.isString() || id.isInteger()) || id.size() > MAX_ID_BYTES)) {
            id = null;
        }
        CaseFold.Clash clash = CaseFold.clash(envelope.names(), ENVELOPE_NAMES);
        if (clash != null) {
            return new Message.Invalid(id, clash.describe());
        }
        if (!"2.0".equals(envelope.string("jsonrpc"))) {
            return new Message.Invalid(id, "jsonrpc must be \"2.0\"");
        }
        int kinds = count(envelope, "method") + count(envelope, "result") + count(envelope, "error");
        if (kinds != 1) {
            return new Message.Invalid(id, "a message must have exactly one of method, result and error");
        }
        if (envelope.get("error") instanceof RawObject error) {
            return new Message.Failure(id, error);
        }
        if (id == null && envelope.get("id") != null) {
            return new Message.Invalid(null, "id must be a string or an integer of at most " + MAX_ID_BYTES + " bytes");
        }
        if (count(envelope, "method") == 1) {
            return readCall(id, envelope);
        }
        return id != null && envelope.get("result") instanceof RawObject result
                ? new Message.Result(id, result)
                : new Message.Invalid(id, "a response must have an id, and its result or error must be an object");
    }

    private static Message readCall(@Nullable RawJson id, RawObject envelope) {
        String method = envelope.string("method");
        if (method == null) {
            return new Message.Invalid(id, "method must be a string");
        }
        RawObject params = envelope.object("params");
        if (isGivenButNoObject(envelope, "params") || isGivenButNoObject(params, Mcp.META)) {
            return new Message.Invalid(id, "params and params._meta must be objects");
        }
        CaseFold.Clash clash = CaseFold.clash(params.names(), PARAMS_NAMES);
        if (clash == null) {
            clash = CaseFold.clash(params.object(Mcp.META).names(), META_NAMES);
        }
        if (clash != null) {
            return new Message.Invalid(id, "in params, " + clash.describe());
        }
        return id == null ? new Message.Notification(method, params) : new Message.Request(id, method, params);
    }

    /** Some serialisers write every optional member, as null. */
    private static int count(RawObject object, String name) {
        return object.has(name) ? 1 : 0;
    }

    private static boolean isGivenButNoObject(RawObject object, String name) {
        return count(object, name) == 1 && !(object.get(name) instanceof RawObject);
    }
}
