package dev.plangate.host.bridge;

import dev.plangate.protocol.HeaderValues;
import dev.plangate.protocol.JsonPart;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.MirroredParams;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The headers in which the stateless revision repeats a message, which a host on stdio knows nothing of. */
final class Mirror {
    private static final int MOST_TOOLS = 10_000;
    private static final int MOST_PAGES = 1_000;
    private static final RawJson OWN_ID = RawJson.of("plangate-connect");

    private final Endpoint endpoint;
    private final Map<String, MirroredParams> marksByTool = new ConcurrentHashMap<>();
    private volatile @Nullable String lastRevision;

    Mirror(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Null for a request of the revisions with sessions. */
    static @Nullable String revisionOf(Message.Request request) {
        return request.method().equals(Mcp.INITIALIZE)
                ? null
                : request.params().object(Mcp.META).string(Mcp.REVISION_META);
    }

    Map<String, String> headers(Message.Request request) {
        lastRevision = revisionOf(request);
        Map<String, String> headers = headers(request.method(), revisionOf(request));
        String member = HeaderValues.namedBy(request.method());
        String name = member == null ? null : request.params().string(member);
        if (name != null) {
            headers.put(Mcp.NAME_HEADER, HeaderValues.encode(name));
            MirroredParams marks = request.method().equals(Mcp.TOOLS_CALL) ? marksByTool.get(name) : null;
            JsonPart arguments = request.params().get("arguments");
            if (marks != null && arguments != null) {
                headers.putAll(marks.headers(arguments.tree()));
            }
        }
        return headers;
    }

    /** A notification names no revision, so it goes under the last request's. */
    Map<String, String> headers(Message.Notification notification) {
        return headers(notification.method(), lastRevision);
    }

    /** Notes the marks in a page of {@code tools/list}. */
    void learn(Message.Result page) {
        JsonPart tools = page.result().get("tools");
        if (tools == null) {
            return;
        }
        for (JsonNode tool : tools.tree()) {
            String name = tool.path("name").asString("");
            MirroredParams marks = MirroredParams.of(tool.path("inputSchema"));
            if (marks.byHeader().isEmpty()) {
                marksByTool.remove(name);
                continue;
            }
            // What is forgotten here is learnt again when a call needs it.
            if (marksByTool.size() >= MOST_TOOLS) {
                marksByTool.clear();
            }
            marksByTool.put(name, marks);
        }
    }

    /** Reads the list for a call whose tool the host knew from elsewhere. Returns whether its headers are now others. */
    boolean relistFor(Message.Request call) throws Undelivered, InterruptedException {
        Map<String, String> before = headers(call);
        Set<String> kept = Set.of(Mcp.REVISION_META, Mcp.CAPABILITIES_META, Mcp.CLIENT_META);
        RawObject params =
                RawObject.EMPTY.with(Mcp.META, call.params().object(Mcp.META).without(key -> !kept.contains(key)));
        Set<String> cursors = new HashSet<>();
        while (cursors.size() < MOST_PAGES) {
            Message.Request list = new Message.Request(OWN_ID, Mcp.TOOLS_LIST, params);
            byte[] bytes = list.toBytes();
            try (Reply reply = endpoint.post(bytes, bytes.length, headers(list), Endpoint.BRIEF)) {
                if (!(reply.answer() instanceof Message.Result page)) {
                    break;
                }
                learn(page);
                String cursor = page.result().string("nextCursor");
                if (cursor == null || !cursors.add(cursor) || !headers(call).equals(before)) {
                    break;
                }
                params = params.with("cursor", RawJson.of(cursor));
            } catch (IOException e) {
                break;
            }
        }
        return !headers(call).equals(before);
    }

    private static Map<String, String> headers(String method, @Nullable String revision) {
        Map<String, String> headers = new HashMap<>();
        if (revision != null) {
            headers.put(Mcp.REVISION_HEADER, HeaderValues.encode(revision));
            headers.put(Mcp.METHOD_HEADER, HeaderValues.encode(method));
        }
        return headers;
    }
}
