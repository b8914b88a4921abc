package dev.plangate.gate;

import dev.plangate.config.AgentSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a reload means for the hosts that are connected. {@code server} is null for the endpoint that serves all. */
public final class RuleChange {
    private final Rules before;
    private final Rules after;
    private final Map<String, Set<String>> affectedByAgent = new HashMap<>();

    public RuleChange(Rules before, Rules after) {
        this.before = before;
        this.after = after;
        after.configuration().agents().keySet().forEach(agent -> affectedByAgent.put(agent, affected(agent)));
    }

    /** Whether the agent's key, or the endpoint, has gone. */
    public boolean shutsOut(String agent, @Nullable String server) {
        AgentSettings was = before.configuration().agents().get(agent);
        AgentSettings now = after.configuration().agents().get(agent);
        return now == null
                || (was != null && !was.key().sha256().equals(now.key().sha256()))
                || (server != null && !after.upstreams().containsKey(server));
    }

    public boolean mayChangeLists(String agent, @Nullable String server) {
        Set<String> affected = affectedByAgent.getOrDefault(agent, Set.of());
        return server == null ? !affected.isEmpty() : affected.contains(server);
    }

    private Set<String> affected(String agent) {
        boolean sameAccess = before.policyRevision().equals(after.policyRevision())
                && Objects.equals(
                        before.configuration().agents().get(agent),
                        after.configuration().agents().get(agent));
        return Stream.concat(before.upstreams().keySet().stream(), after.upstreams().keySet().stream())
                .filter(server -> !sameAccess || !offersTheSame(server))
                .filter(server -> before.grantsAny(agent, server) || after.grantsAny(agent, server))
                .collect(Collectors.toSet());
    }

    private boolean offersTheSame(String server) {
        return Objects.equals(before.upstreams().get(server), after.upstreams().get(server))
                && before.settings(server)
                        .contracts()
                        .equals(after.settings(server).contracts())
                && before.settings(server).paths().equals(after.settings(server).paths());
    }
}
