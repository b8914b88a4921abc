package dev.plangate.inbound;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.gate.Capabilities;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.HeaderValues;
import dev.plangate.protocol.LogLevel;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.MirroredParams;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.AsciiString;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What a stateless request says of its host, once its headers are known to agree with its body. */
record StatelessHead(Capabilities capabilities, @Nullable LogLevel logLevel, Map<String, String> paramHeaders) {
    private static final AsciiString METHOD = AsciiString.cached(Mcp.METHOD_HEADER);
    private static final AsciiString NAME = AsciiString.cached(Mcp.NAME_HEADER);

    /** Throws a {@link Rejection}, with the error that the revision gives each fault. */
    static StatelessHead of(RequestHead head, Message.Request request) {
        RawObject meta = request.params().object(Mcp.META);
        String revision = meta.string(Mcp.REVISION_META);
        RawJson capabilities = meta.raw(Mcp.CAPABILITIES_META);
        String header = head.revisionHeader();
        if (revision == null && header != null && Revision.of(header) == null) {
            throw unsupported(request, header);
        }
        if (revision == null || capabilities == null || !capabilities.isObject()) {
            throw invalid(
                    request,
                    ErrorCode.INVALID_PARAMS,
                    "params._meta must have " + Mcp.REVISION_META + " and " + Mcp.CAPABILITIES_META + ".");
        }
        requireSame(request, Mcp.REVISION_HEADER, header, revision);
        if (Revision.of(revision) != Revision.STATELESS) {
            throw unsupported(request, revision);
        }
        requireSame(request, Mcp.METHOD_HEADER, RequestHead.single(head.headers(), METHOD), request.method());
        String member = HeaderValues.namedBy(request.method());
        String name = member == null ? null : request.params().string(member);
        String nameHeader = RequestHead.single(head.headers(), NAME);
        // The tasks extension asks for the header, but the revision does not require it.
        if (name != null && (nameHeader != null || !request.method().startsWith("tasks/"))) {
            requireSame(request, Mcp.NAME_HEADER, nameHeader == null ? null : HeaderValues.decode(nameHeader), name);
        }
        LogLevel level = LogLevel.of(meta.string(Mcp.LOG_LEVEL_META));
        if (level == null && meta.has(Mcp.LOG_LEVEL_META)) {
            throw invalid(request, ErrorCode.INVALID_PARAMS, Mcp.LOG_LEVEL_META + " is not a log level.");
        }
        return new StatelessHead(
                Capabilities.of(capabilities.size() <= Capabilities.LARGEST ? capabilities.toString() : "{}"),
                level,
                paramHeaders(head, request));
    }

    private static Map<String, String> paramHeaders(RequestHead head, Message.Request request) {
        Map<String, String> found = Map.of();
        for (Iterator<Map.Entry<CharSequence, CharSequence>> all =
                        head.headers().iteratorCharSequence();
                all.hasNext(); ) {
            Map.Entry<CharSequence, CharSequence> header = all.next();
            if (AsciiString.regionMatches(
                    header.getKey(), true, 0, MirroredParams.PREFIX, 0, MirroredParams.PREFIX.length())) {
                String name = header.getKey().toString().toLowerCase(Locale.ROOT);
                found = found.isEmpty() ? new HashMap<>() : found;
                if (found.put(name, header.getValue().toString()) != null) {
                    throw invalid(
                            request, ErrorCode.HEADER_MISMATCH, "The header " + name + " is given more than once.");
                }
            }
        }
        return found;
    }

    private static void requireSame(Message.Request request, String header, @Nullable String given, String inBody) {
        if (!inBody.equals(given)) {
            throw invalid(
                    request,
                    ErrorCode.HEADER_MISMATCH,
                    "The header " + header + " is missing, malformed, or differs from the body.");
        }
    }

    private static Rejection unsupported(Message.Request request, String requested) {
        ObjectNode data = Json.object().put("requested", requested).set("supported", Json.array(Revision.dates()));
        String why = "Revision " + SafeText.quote(requested) + " is not served without a session. Use "
                + Revision.STATELESS.date() + ", or send initialize for an earlier one.";
        return new Rejection(
                HttpResponseStatus.BAD_REQUEST,
                Message.Failure.of(request.id(), ErrorCode.UNSUPPORTED_REVISION, why)
                        .withData(RawJson.of(data)));
    }

    private static Rejection invalid(Message.Request request, ErrorCode code, String why) {
        return new Rejection(HttpResponseStatus.BAD_REQUEST, Message.Failure.of(request.id(), code, why));
    }
}
