package dev.plangate.gate;

import dev.plangate.config.KeyDigest;
import dev.plangate.decision.Agent;
import dev.plangate.identity.AccessToken;
import dev.plangate.protocol.LogLevel;
import dev.plangate.protocol.Revision;
import dev.plangate.store.RunRef;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request, where, and in what terms.
 *
 * @param key the key that the agent showed
 * @param token the access token that it showed in place of a key
 * @param run the label in {@code Plangate-Run}
 * @param session the MCP session, or the run where the revision has none
 * @param server the one server of its endpoint; null at the endpoint that serves them all
 * @param planToken the value of {@code Plangate-Plan}
 * @param logLevel the least severe log messages that it asked for, if it did
 * @param betweenCalls the way to the host outside this request; null where the revision has none
 * @param paramHeaders its {@code Mcp-Param-*} headers, by their names in lower case
 */
public record Sender(
        Agent agent,
        KeyDigest key,
        @Nullable AccessToken token,
        @Nullable String run,
        String session,
        @Nullable String server,
        @Nullable String planToken,
        Revision revision,
        Capabilities capabilities,
        @Nullable LogLevel logLevel,
        @Nullable SessionAudience betweenCalls,
        Map<String, String> paramHeaders) {

    boolean isStateless() {
        return revision.isStateless();
    }

    RunRef runRef() {
        return new RunRef(agent.name(), run);
    }

    Sender as(Agent changed) {
        return showing(token, changed);
    }

    /** With its session's latest token. Only {@link Rules#recognise} gives the agent as that token has it. */
    Sender renewed() {
        AccessToken latest = token == null || betweenCalls == null ? null : betweenCalls.latestToken();
        return latest == null ? this : showing(latest, agent);
    }

    private Sender showing(@Nullable AccessToken shown, Agent changed) {
        return new Sender(
                changed,
                key,
                shown,
                run,
                session,
                server,
                planToken,
                revision,
                capabilities,
                logLevel,
                betweenCalls,
                paramHeaders);
    }

    /** Whether names carry their server's, as they do at the endpoint that serves them all. */
    boolean seesManyServers() {
        return server == null;
    }

    @Override
    public String toString() {
        return "Sender[" + agent.name() + "]";
    }
}
