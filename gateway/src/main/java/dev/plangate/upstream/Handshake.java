package dev.plangate.upstream;

import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.protocol.LogLevel;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** How a session begins in each era, and what every later request must carry in it. */
final class Handshake {
    /** It works like the later revisions with sessions; only its HTTP transport differs. */
    private static final String FIRST_REVISION = "2024-11-05";

    private static final RawJson GATEWAY = RawJson.of(Mcp.implementation());
    private static final RawJson STATELESS = RawJson.of(Revision.STATELESS.date());
    private static final Set<String> STATELESS_META =
            Set.of(Mcp.REVISION_META, Mcp.CLIENT_META, Mcp.CAPABILITIES_META, Mcp.LOG_LEVEL_META);

    private Handshake() {}

    static CompletableFuture<ServerInfo> initialize(Peer peer, EventLoop loop, Profile profile, Duration timeout) {
        RawObject params = RawObject.EMPTY
                .with("protocolVersion", Revision.NEWEST_WITH_SESSIONS.date())
                .with("capabilities", profile.capabilities())
                .with("clientInfo", GATEWAY);
        return peer.ask(loop, Outbound.own(Mcp.INITIALIZE, params, timeout))
                .thenApply(Handshake::read)
                .thenCompose(result -> {
                    String revision = result.path("protocolVersion").stringValue("");
                    if (Revision.withSessions(revision) == null && !revision.equals(FIRST_REVISION)) {
                        throw UpstreamException.rejected("it chose MCP revision " + SafeText.quote(revision)
                                + ", and the gateway speaks " + String.join(", ", Revision.dates()));
                    }
                    peer.wire().negotiated(revision);
                    return peer.wire()
                            .post(new Message.Notification(Mcp.INITIALIZED, RawObject.EMPTY))
                            .thenApply(sent -> infoIn(result));
                });
    }

    static CompletableFuture<ServerInfo> discover(Peer peer, EventLoop loop, Profile profile, Duration timeout) {
        peer.wire().negotiated(Revision.STATELESS.date());
        return peer.ask(loop, Outbound.own(Mcp.DISCOVER, stateless(RawObject.EMPTY, profile, null), timeout))
                .thenApply(Handshake::read)
                .thenApply(result -> {
                    if (result.path("supportedVersions").valueStream().noneMatch(STATELESS.tree()::equals)) {
                        throw UpstreamException.rejected("it does not speak MCP revision " + Revision.STATELESS.date());
                    }
                    return infoIn(result);
                });
    }

    static RawObject stateless(RawObject params, Profile profile, @Nullable LogLevel level) {
        RawObject meta = params.object(Mcp.META)
                .without(Mcp.LOG_LEVEL_META::equals)
                .with(Mcp.REVISION_META, STATELESS)
                .with(Mcp.CAPABILITIES_META, profile.capabilities());
        meta = meta.has(Mcp.CLIENT_META) ? meta : meta.with(Mcp.CLIENT_META, GATEWAY);
        return params.with(Mcp.META, level == null ? meta : meta.with(Mcp.LOG_LEVEL_META, WireNames.of(level)));
    }

    static RawObject inSession(RawObject params) {
        return params.withoutMeta(STATELESS_META::contains);
    }

    private static JsonNode read(Reply reply) {
        try (reply) {
            return reply.result().tree();
        }
    }

    private static ServerInfo infoIn(JsonNode result) {
        return new ServerInfo(
                result.path("capabilities"), result.path("instructions").stringValue(null));
    }
}
